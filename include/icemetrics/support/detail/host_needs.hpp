#pragma once

#include <cstdint>

namespace icemetrics::detail {

/// What must still be alive for some code to run, which decides whether it may during `exit`.
enum class host_needs : std::uint8_t {
    nothing, ///< The library's own code.
    statics, ///< A C++ host's, which may use any static object.
    runtime, ///< A callback given through C. Its interpreter may have ended before `exit` began.
};

constexpr bool may_run_at_exit(host_needs needs, bool statics_intact) noexcept {
    return needs == host_needs::nothing || (needs == host_needs::statics && statics_intact);
}

/// Set on the threads that the library starts.
inline bool& on_worker_thread() noexcept {
    static constinit thread_local bool is_worker = false;
    return is_worker;
}

} // namespace icemetrics::detail
