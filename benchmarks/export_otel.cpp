// A report to the OpenTelemetry SDK, and that SDK's own add.
#include "export_cases.hpp"

#include <icemetrics/otel.hpp>

#include <opentelemetry/sdk/metrics/meter_provider.h>
#include <opentelemetry/sdk/metrics/metric_reader.h>

namespace {

namespace metrics_sdk = opentelemetry::sdk::metrics;

struct idle_reader : metrics_sdk::MetricReader {
    [[nodiscard]] metrics_sdk::AggregationTemporality
    GetAggregationTemporality(metrics_sdk::InstrumentType) const noexcept override {
        return metrics_sdk::AggregationTemporality::kCumulative;
    }
    bool OnForceFlush(std::chrono::microseconds) noexcept override { return true; }
    bool OnShutDown(std::chrono::microseconds) noexcept override { return true; }
};

struct meter_sdk {
    meter_sdk() {
        bench::become_multithreaded();
        provider->AddMetricReader(reader);
    }

    /// The value of a sum with one point.
    [[nodiscard]] std::int64_t sum_of(std::string_view name) const {
        using opentelemetry::nostd::get;
        std::int64_t sum = 0;
        reader->Collect([&](metrics_sdk::ResourceMetrics& data) {
            for (const auto& metric : data.scope_metric_data_.at(0).metric_data_)
                if (metric.instrument_descriptor.name_ == name)
                    sum = get<std::int64_t>(
                        get<metrics_sdk::SumPointData>(metric.point_data_attr_.at(0).point_data)
                            .value_);
            return true;
        });
        return sum;
    }

    std::shared_ptr<idle_reader> reader = std::make_shared<idle_reader>();
    std::shared_ptr<metrics_sdk::MeterProvider> provider =
        std::make_shared<metrics_sdk::MeterProvider>();
};

void sdk_counter(benchmark::State& state) {
    const meter_sdk sdk;
    const auto meter = sdk.provider->GetMeter("peer");
    std::array<decltype(meter->CreateUInt64Counter("")), bench::counted.size()> counters;
    for (std::size_t i = 0; i < counters.size(); ++i)
        counters[i] = meter->CreateUInt64Counter("files" + std::to_string(i));
    bench::time_adds(state, [&](auto counter) { counters[counter.index]->Add(1); });
    bench::require(state, sdk.sum_of("files0") * 4 == state.iterations());
}

template <class Case, bool AllSeries>
void to_otel(benchmark::State& state) {
    const meter_sdk sdk;
    const im::otel_reporter reporter{sdk.provider, {.all_series = AllSeries}};
    const auto report = Case::report();
    for (auto _ : state) reporter.report(report);
    bench::require(state, sdk.sum_of(Case::otel_name) ==
                              *report.metrics[Case::checked] * state.iterations());
}

/// The six curated scan series, recorded straight on the SDK's instruments.
void scan_by_hand(benchmark::State& state) {
    const meter_sdk sdk;
    const auto meter = sdk.provider->GetMeter("peer");
    const auto duration = meter->CreateDoubleHistogram("duration");
    std::array<decltype(meter->CreateUInt64Counter("")), 5> sums;
    for (std::size_t i = 0; i < sums.size(); ++i)
        sums[i] = meter->CreateUInt64Counter("sum" + std::to_string(i));
    const std::array<
        std::pair<opentelemetry::nostd::string_view, opentelemetry::common::AttributeValue>, 2>
        attributes{
            {{"iceberg.table.name", "prod.sales.orders"}, {"iceberg.schema.id", std::int64_t{3}}}};
    for (auto _ : state) {
        duration->Record(42.7, attributes, {});
        for (const auto& sum : sums) sum->Add(1, attributes);
    }
    bench::require(state, sdk.sum_of("sum0") == state.iterations());
}

BENCHMARK(sdk_counter)->Name("add/opentelemetry-cpp");
BENCHMARK(scan_by_hand)->Name("export/otel by hand, scan");
BENCHMARK(to_otel<bench::scan_case, false>)->Name("export/otel, scan");
BENCHMARK(to_otel<bench::scan_case, true>)->Name("export/otel, scan, all series");
BENCHMARK(to_otel<bench::commit_case, true>)->Name("export/otel, commit, all series");

} // namespace
