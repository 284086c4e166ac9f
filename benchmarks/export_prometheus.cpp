// A report to a prometheus-cpp registry.
#include "export_cases.hpp"

#include <icemetrics/prometheus.hpp>

#include <unordered_map>

namespace {

double counter_of(const prometheus::Registry& registry, std::string_view name) {
    for (const auto& family : registry.Collect())
        if (family.name == name) return family.metric.at(0).counter.value;
    return 0;
}

template <class Case, bool AllSeries>
void to_prometheus(benchmark::State& state) {
    bench::become_multithreaded();
    prometheus::Registry registry;
    const im::prometheus_reporter reporter{registry, {.all_series = AllSeries}};
    const auto report = Case::report();
    for (auto _ : state) reporter.report(report);
    bench::require(state,
                   counter_of(registry, Case::prometheus_name) ==
                       static_cast<double>(*report.metrics[Case::checked] * state.iterations()));
}

/// The six curated scan series. Their handles are cached, and found by the table's name.
void scan_by_hand(benchmark::State& state) {
    struct handles {
        prometheus::Histogram* duration;
        std::array<prometheus::Counter*, 5> sums;
    };
    bench::become_multithreaded();
    prometheus::Registry registry;
    const im::scan_report report = bench::usual_report();
    const prometheus::Labels labels{{"iceberg_table_name", report.table_name},
                                    {"iceberg_schema_id", std::to_string(report.schema_id)}};
    std::unordered_map<std::string, handles> by_table;
    handles& made = by_table[report.table_name];
    made.duration = &prometheus::BuildHistogram()
                         .Name("duration")
                         .Register(registry)
                         .Add(labels, std::vector(im::duration_buckets_ms.begin(),
                                                  im::duration_buckets_ms.end()));
    for (std::size_t i = 0; i < made.sums.size(); ++i)
        made.sums[i] = &prometheus::BuildCounter()
                            .Name("sum" + std::to_string(i))
                            .Register(registry)
                            .Add(labels);

    for (auto _ : state) {
        const handles& cached = by_table.find(report.table_name)->second;
        cached.duration->Observe(42.7);
        for (auto* sum : cached.sums) sum->Increment();
    }
    bench::require(state, counter_of(registry, "sum0") == static_cast<double>(state.iterations()));
}

BENCHMARK(scan_by_hand)->Name("export/prometheus by hand, scan");
BENCHMARK(to_prometheus<bench::scan_case, false>)->Name("export/prometheus, scan");
BENCHMARK(to_prometheus<bench::scan_case, true>)->Name("export/prometheus, scan, all series");
BENCHMARK(to_prometheus<bench::commit_case, true>)->Name("export/prometheus, commit, all series");

} // namespace
