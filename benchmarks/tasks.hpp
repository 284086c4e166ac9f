#pragma once

#include "harness.hpp"

#include <array>
#include <cstdint>

namespace bench {

/// A data file with one delete file, as a planner holds it.
struct task {
    std::int64_t bytes, records, delete_bytes, delete_records;
};

/// Calls `plan(task)` over and over, on a manifest's worth of them in memory. After each comes a
/// compiler barrier, as the rest of a planner's loop would be.
template <class Plan>
[[gnu::always_inline]] inline void time_tasks(benchmark::State& state, Plan plan) {
    std::array<task, 256> tasks{};
    for (std::int64_t next = 1; task & each : tasks) {
        each = {next << 20, next * 1000, next << 8, next};
        ++next;
    }
    benchmark::DoNotOptimize(&tasks);
    while (state.KeepRunningBatch(tasks.size()))
        for (const task& each : tasks) {
            plan(each);
            benchmark::ClobberMemory();
        }
}

} // namespace bench
