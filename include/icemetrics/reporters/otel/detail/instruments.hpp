#pragma once

#include <icemetrics/reporters/detail/series/measurements.hpp>
#include <icemetrics/reporters/detail/series/series_table.hpp>
#include <icemetrics/reporters/otel/detail/observed_totals.hpp>
#include <icemetrics/reporters/otel/detail/otel_api.hpp>
#include <icemetrics/reporters/series_options.hpp>

#include <opentelemetry/context/runtime_context.h>
#include <opentelemetry/metrics/meter.h>
#include <opentelemetry/metrics/sync_instruments.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

namespace icemetrics::detail {

/// The table's series on one meter. Thread-safe, as the API's instruments are.
class instruments {
public:
    instruments(otel_ptr<otel::metrics::Meter> meter, const series_options& options,
                observed_totals& totals)
        : meter_(std::move(meter)), options_(options) {
        for (series_index i = 0; i < series_count; ++i) {
            const series_row& row = series_table::rows[i];
            if (!options.all_series && !row.curated) continue;
            const auto name = otel_text(row.name), description = otel_text(row.description);
            if (row.kind == series_kind::sum)
                sums_[i] = meter_->CreateUInt64Counter(name, description, otel_text(row.unit));
            else if (row.kind == series_kind::histogram)
                histograms_[i] =
                    meter_->CreateDoubleHistogram(name, description, otel_text(row.unit));
        }
        if (options.all_series)
            for (std::size_t i = 0; i < gauges_.size(); ++i) gauges_[i].emplace(*meter_, totals, i);
    }

    [[nodiscard]] bool are_on(const otel::metrics::Meter& meter) const noexcept {
        return meter_.get() == &meter;
    }

    void take(const builtin_report auto& report) const {
        const report_attributes chosen{report, options_.attributes};
        attribute_list<2> attributes;
        if (chosen.table_name) attributes.add_text(table_name_key, chosen.table_name->view());
        if (chosen.schema_id) attributes.add(schema_id_key, *chosen.schema_id);
        if (chosen.operation) attributes.add_text(operation_key, chosen.operation->view());
        const otel::context::Context current = otel::context::RuntimeContext::GetCurrent();
        measure(
            report, options_.all_series,
            [&](series_index series, std::int64_t count) {
                sums_[series]->Add(static_cast<std::uint64_t>(count), attributes, current);
            },
            [&](series_index series, double ms) {
                histograms_[series]->Record(ms, attributes, current);
            });
    }

private:
    template <class Instrument>
    using by_series = std::array<otel::nostd::unique_ptr<Instrument>, series_count>;

    otel_ptr<otel::metrics::Meter> meter_;
    series_options options_;
    by_series<otel::metrics::Counter<std::uint64_t>> sums_;
    by_series<otel::metrics::Histogram<double>> histograms_;
    std::array<std::optional<total_gauge>, table_totals::metrics.size()> gauges_;
};

} // namespace icemetrics::detail
