// What a live scan holds on the heap. A program of its own, since it replaces operator new.
#include "harness.hpp"
#include "harness/allocations.hpp"

#include <latch>
#include <thread>
#include <vector>

namespace {

/// The bytes that one scan allocates when `state.range()` workers count on it.
template <class Storage>
void live_scan(benchmark::State& state) {
    const auto table = bench::looked_at<Storage>{}.table("t");
    std::atomic<std::size_t> bytes{0};
    for (auto _ : state) {
        im::scan<bench::looked_at<Storage>> scan;
        bytes = harness::allocations_of([&] { scan = table.start_scan(); }).bytes;
        std::latch all_counted{state.range()};
        std::vector<std::thread> workers(static_cast<std::size_t>(state.range()));
        for (std::thread& worker : workers)
            worker = std::thread{[&] {
                bytes += harness::allocations_of([&] { scan.add(bench::counted[0]); }).bytes;
                all_counted.arrive_and_wait();
            }};
        for (std::thread& worker : workers) worker.join();
    }
    state.counters["bytes"] = static_cast<double>(bytes);
    state.SetLabel("untimed");
}

BENCHMARK(live_scan<im::noop_storage>)->Name("live scan/no-op, workers")->Arg(0)->Iterations(1);
BENCHMARK(live_scan<im::plain_storage>)->Name("live scan/plain, workers")->Arg(0)->Iterations(1);
BENCHMARK(live_scan<im::atomic_storage>)->Name("live scan/atomic, workers")->Arg(64)->Iterations(1);
BENCHMARK(live_scan<im::per_thread_storage>)
    ->Name("live scan/per-thread, workers")
    ->Arg(0)
    ->Arg(2)
    ->Arg(8)
    ->Arg(64)
    ->Iterations(1);

} // namespace
