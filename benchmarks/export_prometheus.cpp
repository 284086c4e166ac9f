// A report to a prometheus-cpp registry.
#include "export_cases.hpp"

#include <icemetrics/prometheus.hpp>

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

/// The six curated scan series, each looked up in its family by the report's labels.
void scan_by_hand(benchmark::State& state) {
    bench::become_multithreaded();
    prometheus::Registry registry;
    auto& duration = prometheus::BuildHistogram().Name("duration").Register(registry);
    std::array<prometheus::Family<prometheus::Counter>*, 5> sums{};
    for (std::size_t i = 0; i < sums.size(); ++i)
        sums[i] = &prometheus::BuildCounter().Name("sum" + std::to_string(i)).Register(registry);
    const std::vector buckets(im::duration_buckets_ms.begin(), im::duration_buckets_ms.end());
    const im::scan_report report = bench::usual_report();
    for (auto _ : state) {
        const prometheus::Labels labels{{"iceberg_table_name", report.table_name},
                                        {"iceberg_schema_id", std::to_string(report.schema_id)}};
        duration.Add(labels, buckets).Observe(42.7);
        for (auto* sum : sums) sum->Add(labels).Increment();
    }
    bench::require(state, counter_of(registry, "sum0") == static_cast<double>(state.iterations()));
}

BENCHMARK(scan_by_hand)->Name("export/prometheus by hand, scan");
BENCHMARK(to_prometheus<bench::scan_case, false>)->Name("export/prometheus, scan");
BENCHMARK(to_prometheus<bench::scan_case, true>)->Name("export/prometheus, scan, all series");
BENCHMARK(to_prometheus<bench::commit_case, true>)->Name("export/prometheus, commit, all series");

} // namespace
