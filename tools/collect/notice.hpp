#pragma once

#include <icemetrics/delivery.hpp>

#include <cstdio>
#include <string_view>

namespace collect {

namespace im = icemetrics;

/// One line on standard error, from any thread.
inline void print_notice(std::string_view message) {
    std::fprintf(stderr, "icemetrics-collect: %s\n", im::printable(message).c_str());
}

} // namespace collect
