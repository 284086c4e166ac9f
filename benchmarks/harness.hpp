#pragma once

#include <icemetrics/core.hpp>

#include <benchmark/benchmark.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace im = icemetrics;

namespace bench {

/// Looks at a report and keeps nothing.
struct looking_reporter {
    static void report(const im::scan_report& report) { benchmark::DoNotOptimize(&report); }
};

template <class Storage>
using looked_at = im::context<Storage, looking_reporter>;

/// The four counters that the adds go round, as a planner's do.
inline constexpr std::array counted{
    im::scan_metric::result_data_files, im::scan_metric::total_file_size_in_bytes,
    im::scan_metric::skipped_data_files, im::scan_metric::result_delete_files};

/// Which of them an add goes to. Both of its forms are constants, as at a real call site.
template <std::size_t Index>
struct which {
    static constexpr std::size_t index = Index;
    static constexpr im::scan_metric metric = counted[Index];
};

inline constexpr std::int64_t unrolled = 32;

/// Calls `add(counter)` with each `which` in turn. The unrolling keeps a loop out of the figure.
template <class Add>
[[gnu::always_inline]] inline void add_unrolled(Add add) {
    [&]<std::size_t... I>(std::index_sequence<I...>) __attribute__((always_inline)) {
        (add(which<I % counted.size()>{}), ...);
    }(std::make_index_sequence<unrolled>{});
}

template <class Add>
[[gnu::always_inline]] inline void time_adds(benchmark::State& state, Add add) {
    while (state.KeepRunningBatch(unrolled * 32))
        for (int round = 0; round < 32; ++round) add_unrolled(add);
}

/// The same with a compiler barrier after each add. Plain adds need it, or they would be merged;
/// any other add then has to load its handle again, as it would after a call.
template <class Add>
[[gnu::always_inline]] inline void time_separate_adds(benchmark::State& state, Add add) {
    time_adds(state, [&](auto counter) __attribute__((always_inline)) {
        add(counter);
        benchmark::ClobberMemory();
    });
}

/// Fails the benchmark unless the work that it timed was really done.
inline void require(benchmark::State& state, bool done) {
    if (!done) state.SkipWithError("the result is wrong");
}

/// A scan report of the usual size, 1.2 kB as JSON.
inline im::scan_report usual_report() {
    im::scan_report report{.table_name = "prod.sales.orders",
                           .snapshot_id = 7215874332952641285,
                           .filter = im::mask(im::filter::gt_eq("order_id", 100'000)),
                           .schema_id = 3,
                           .projected_field_ids = {1, 2, 5},
                           .projected_field_names = {"order_id", "ts", "region"},
                           .metadata = {{"engine-name", "demo"}}};
    constexpr std::array<std::int64_t, 17> values{
        42'690'189, 2'914, 180, 200, 12, 37, 163, 19'542'101'197, 1'967'400, 34'086,
        41,         4,     8,   130, 90, 40, 0};
    for (std::size_t i = 0; i < values.size(); ++i)
        report.metrics.set(im::all_metrics<im::scan_metric>[i], values[i]);
    return report;
}

} // namespace bench
