#include "shared_library.hpp"

void bench::add_in_shared_library(benchmark::State& state,
                                  im::scan<looked_at<im::per_thread_storage>> scan) {
    const auto own = std::move(scan);
    time_adds(state, [&](auto counter) { own.add(counter.metric, 1); });
}
