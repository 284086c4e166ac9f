#pragma once

#include "harness.hpp"

namespace bench {

/// Times adds that are compiled as position-independent code in a shared library.
void add_in_shared_library(benchmark::State& state,
                           im::scan<looked_at<im::per_thread_storage>> scan);

} // namespace bench
