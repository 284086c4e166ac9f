#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace plan {

/// The table or the request cannot be planned. The message names the cause.
struct bad_input : std::runtime_error {
    using std::runtime_error::runtime_error;
};

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) {
    throw bad_input{fmt::format(message, std::forward<Args>(args)...)};
}

} // namespace plan
