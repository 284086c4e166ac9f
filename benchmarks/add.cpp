// One add: the floor, our policies, and the peers that need no SDK.
#include "harness.hpp"
#include "shared_library.hpp"
#include "workers.hpp"

#include <prometheus/counter.h>
#include <prometheus/registry.h>
#include <tbb/enumerable_thread_specific.h>

#include <atomic>
#include <vector>

namespace {

using bench::counted;
using bench::time_adds;
using bench::time_separate_adds;
using four = std::array<std::int64_t, counted.size()>;

void plain(benchmark::State& state) {
    four counts{};
    benchmark::DoNotOptimize(&counts);
    time_separate_adds(state, [&](auto counter) { ++counts[counter.index]; });
    bench::require(state, counts[0] * 4 == state.iterations());
}

void atomic(benchmark::State& state) {
    static std::array<std::atomic<std::int64_t>, counted.size()> counts;
    time_adds(state,
              [](auto counter) { counts[counter.index].fetch_add(1, std::memory_order_relaxed); });
}

void tbb_per_thread(benchmark::State& state) {
    // With a native thread-local key, which is its faster form.
    static tbb::enumerable_thread_specific<four, tbb::cache_aligned_allocator<four>,
                                           tbb::ets_key_per_instance>
        counts;
    time_adds(state, [](auto counter) { ++counts.local()[counter.index]; });
}

void prometheus_counter(benchmark::State& state) {
    prometheus::Registry registry;
    auto& family = prometheus::BuildCounter().Name("files_total").Register(registry);
    std::array<prometheus::Counter*, counted.size()> counters{};
    for (std::size_t i = 0; i < counters.size(); ++i)
        counters[i] = &family.Add({{"which", std::to_string(i)}});
    time_adds(state, [&](auto counter) { counters[counter.index]->Increment(); });
}

template <class Storage>
auto start_scan() {
    return bench::looked_at<Storage>{}.table("t").start_scan();
}

/// On the thread that started the scan.
template <class Storage, bool Separate = false>
void scan_add(benchmark::State& state) {
    const im::context<Storage, im::in_memory_reporter> metrics;
    const auto scan = metrics.table("t").start_scan();
    const auto add = [&](auto counter)
                         __attribute__((always_inline)) { scan.add(counter.metric, 1); };
    if constexpr (Separate)
        time_separate_adds(state, add);
    else
        time_adds(state, add);
    scan.finish([] { return im::scan_info{}; });
    const auto reports = metrics.reporter().template reports<im::scan_report>();
    bench::require(state, reports.at(0).metrics[counted[0]] == state.iterations() / 4);
}

using shared = bench::made_elsewhere<bench::live_scan>;

/// On workers, none of which started the scan.
void shared_scan_add(benchmark::State& state) {
    const auto& scan = shared::get().scan;
    time_adds(state,
              [&](auto counter) __attribute__((always_inline)) { scan.add(counter.metric, 1); });
}

/// Whether a worker's add gets slower for the number of the others, whose blocks it may run into.
void workers_in_turns(benchmark::State& state) {
    const bench::live_scan live;
    constexpr std::int64_t rounds = 1000;
    for (auto _ : state)
        state.SetIterationTime(1e-9 * bench::in_turns(state.range(), rounds * bench::unrolled, [&] {
                                   const auto& scan = live.scan;
                                   for (std::int64_t round = 0; round < rounds; ++round)
                                       bench::add_unrolled([&](auto counter)
                                                               __attribute__((always_inline)) {
                                                                   scan.add(counter.metric, 1);
                                                               });
                               }));
}

void declared_add(benchmark::State& state) {
    const im::context<im::per_thread_storage, im::in_memory_reporter> metrics;
    const std::array declared{metrics.declare_counter("a"), metrics.declare_counter("b"),
                              metrics.declare_counter("c"), metrics.declare_counter("d")};
    const auto scan = metrics.table("t").start_scan();
    time_adds(state, [&](auto counter)
                         __attribute__((always_inline)) { scan.add(declared[counter.index], 1); });
    scan.finish([] { return im::scan_info{}; });
    const auto reports = metrics.reporter().reports<im::scan_report>();
    bench::require(state, reports.at(0).metrics["a"] == state.iterations() / 4);
}

void named_add(benchmark::State& state) {
    const bench::live_scan live;
    for (auto _ : state) live.scan.add("cache-misses", 1);
    bench::require(state, live.scan.so_far()["cache-misses"] == state.iterations());
}

void local_add(benchmark::State& state) {
    const auto local = start_scan<im::per_thread_storage>().local();
    benchmark::DoNotOptimize(&local);
    time_separate_adds(state, [&](auto counter) { local.add(counter.metric, 1); });
}

void switched_off_add(benchmark::State& state) {
    auto scan = im::context<im::per_thread_storage, im::any_reporter>{}.table("t").start_scan();
    benchmark::DoNotOptimize(&scan);
    time_separate_adds(state, [&](auto counter) { scan.add(counter.metric, 1); });
}

void alternating_scans(benchmark::State& state) {
    std::vector<decltype(start_scan<im::per_thread_storage>())> scans(
        static_cast<std::size_t>(state.range()));
    for (auto& scan : scans) scan = start_scan<im::per_thread_storage>();
    std::size_t next = 0;
    time_adds(state, [&next, first = scans.data(), mask = scans.size() - 1](auto counter) {
        first[next++ & mask].add(counter.metric, 1);
    });
}

void in_shared_library(benchmark::State& state) {
    bench::add_in_shared_library(state, start_scan<im::per_thread_storage>());
}

void on_many_threads(benchmark::internal::Benchmark* each) {
    each->Threads(1)->Threads(2)->Threads(64);
}

BENCHMARK(plain)->Name("add/plain");
BENCHMARK(atomic)->Name("add/std::atomic")->Apply(on_many_threads);
BENCHMARK(tbb_per_thread)->Name("add/oneTBB")->Apply(on_many_threads);
BENCHMARK(prometheus_counter)->Name("add/prometheus-cpp");
BENCHMARK(scan_add<im::per_thread_storage>)->Name("add/per-thread");
BENCHMARK(scan_add<im::per_thread_storage, true>)->Name("add/per-thread, handle reloaded");
BENCHMARK(scan_add<im::atomic_storage>)->Name("add/atomic storage");
BENCHMARK(scan_add<im::plain_storage, true>)->Name("add/plain storage");
[[maybe_unused]] const auto* const on_workers =
    shared::benchmark("add/per-thread, workers", shared_scan_add)->Apply(on_many_threads);
BENCHMARK(workers_in_turns)
    ->Name("add/workers in turns")
    ->Arg(1)
    ->Arg(64)
    ->UseManualTime()
    ->Iterations(1);
BENCHMARK(declared_add)->Name("add/declared");
BENCHMARK(named_add)->Name("add/by name");
BENCHMARK(local_add)->Name("add/local");
BENCHMARK(switched_off_add)->Name("add/switched off");
BENCHMARK(alternating_scans)->Name("add/alternating scans")->Arg(1)->Arg(4)->Arg(64);
BENCHMARK(in_shared_library)->Name("add/per-thread, shared library");

} // namespace
