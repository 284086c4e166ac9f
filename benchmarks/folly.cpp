// The same adds and tasks on folly's ThreadCachedInt.
#include "tasks.hpp"
#include "workers.hpp"

#include <folly/ThreadCachedInt.h>

#include <array>
#include <cstdint>

namespace {

struct six_counters {
    /// With the largest cache, so that no thread writes to the shared total while it counts.
    six_counters() {
        for (auto& each : counts) each.setCacheSize(UINT32_MAX);
    }

    mutable std::array<folly::ThreadCachedInt<std::int64_t>, 6> counts;
};

using shared = bench::made_elsewhere<six_counters>;

void adds(benchmark::State& state) {
    auto& counts = shared::get().counts;
    bench::time_adds(state, [&](auto counter) { counts[counter.index].increment(1); });
}

void tasks(benchmark::State& state) {
    auto& counts = shared::get().counts;
    bench::time_tasks(state, [&](const bench::task& each) __attribute__((always_inline)) {
        counts[0].increment(1);
        counts[1].increment(each.bytes);
        counts[2].increment(each.records);
        counts[3].increment(1);
        counts[4].increment(each.delete_bytes);
        counts[5].increment(each.delete_records);
    });
}

[[maybe_unused]] const std::array registered{
    shared::benchmark("add/folly", adds)->Threads(1)->Threads(2),
    shared::benchmark("task/folly", tasks)->Threads(1)->Threads(2)};

} // namespace
