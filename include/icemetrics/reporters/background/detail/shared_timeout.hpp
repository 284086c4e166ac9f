#pragma once

#include <icemetrics/support/deadline.hpp>

#include <algorithm>
#include <chrono>

namespace icemetrics::detail {

/// Lets stalled reporters that one thread closes in a row share a timeout: the members of a chain,
/// or static ones at `exit`. Their workers have all been trying while it waited for the first.
class shared_timeout {
public:
    using clock = deadline::clock;

    /// From when the timeout runs for a reporter that has got nowhere since `stalled_at`.
    [[nodiscard]] static clock::time_point start(clock::time_point stalled_at) noexcept {
        const clock::time_point now = clock::now();
        return continues_at(now) ? (std::max)(latest().began, stalled_at) : now;
    }

    /// This thread has waited in vain from `began` until now.
    static void ran_out(clock::time_point began) noexcept {
        if (!continues_at(began)) latest().began = began;
        latest().ended = clock::now();
    }

private:
    struct row {
        clock::time_point began = (clock::time_point::min)();
        clock::time_point ended = (clock::time_point::min)();
    };

    static row& latest() noexcept {
        static constinit thread_local row of_this_thread;
        return of_this_thread;
    }

    static bool continues_at(clock::time_point time) noexcept {
        return time - std::chrono::seconds{1} < latest().ended;
    }
};

} // namespace icemetrics::detail
