// The event that a planner calls most: a task with its records and one delete file.
#include "tasks.hpp"
#include "workers.hpp"

namespace {

using shared = bench::made_elsewhere<bench::live_scan>;

[[gnu::always_inline]] inline void plan_on(benchmark::State& state, const auto& handle) {
    bench::time_tasks(state, [&](const bench::task& each) __attribute__((always_inline)) {
        handle.task_planned(
            {.size_in_bytes = each.bytes, .record_count = each.records},
            {{.size_in_bytes = each.delete_bytes, .record_count = each.delete_records}});
    });
}

void require_all(benchmark::State& state, const auto& scan) {
    bench::require(state,
                   scan.so_far()[im::scan_metric::result_delete_files] == state.iterations());
}

void through_a_local(benchmark::State& state) {
    const bench::live_scan live;
    {
        const auto local = live.scan.local();
        benchmark::DoNotOptimize(&local);
        plan_on(state, local);
    }
    require_all(state, live.scan);
}

template <class Storage>
void from_the_starter(benchmark::State& state) {
    const auto scan = bench::looked_at<Storage>{}.table("t").start_scan();
    plan_on(state, scan);
    require_all(state, scan);
}

void from_workers(benchmark::State& state) {
    plan_on(state, shared::get().scan);
}

BENCHMARK(through_a_local)->Name("task/local");
BENCHMARK(from_the_starter<im::per_thread_storage>)->Name("task/starter");
BENCHMARK(from_the_starter<im::atomic_storage>)->Name("task/atomic storage");
[[maybe_unused]] const auto* const on_workers =
    shared::benchmark("task/workers", from_workers)->Threads(1)->Threads(2);

} // namespace
