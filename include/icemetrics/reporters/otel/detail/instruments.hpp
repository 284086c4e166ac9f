#pragma once

#include <icemetrics/reporters/otel/detail/attribute_budget.hpp>
#include <icemetrics/reporters/otel/detail/otel_api.hpp>
#include <icemetrics/reporters/series/detail/declared_series.hpp>
#include <icemetrics/reporters/series/detail/measurements.hpp>
#include <icemetrics/reporters/series/detail/series_table.hpp>
#include <icemetrics/reporters/series/series_options.hpp>

#include <opentelemetry/context/runtime_context.h>
#include <opentelemetry/metrics/async_instruments.h>
#include <opentelemetry/metrics/meter.h>
#include <opentelemetry/metrics/sync_instruments.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace icemetrics::detail {

/// The series of one meter, which all its reporters share: the SDK's limit is for them together,
/// and in older SDKs a second instrument of a name erases the first one's series. Thread-safe.
class instruments {
public:
    explicit instruments(otel_ptr<otel::metrics::Meter> meter) noexcept
        : meter_(std::move(meter)) {}

    /// A meter's series outlive its reporters, and the API does not say when a meter is gone. So
    /// of those that no reporter uses, the latest few are kept.
    static std::shared_ptr<instruments> of(otel_ptr<otel::metrics::Meter> meter) {
        constexpr std::ptrdiff_t most_unused = 16;
        // Never destroyed, since a static object may report during `exit`.
        static auto& known = *new known_meters;
        const std::lock_guard lock{known.mutex};
        auto& all = known.oldest_first;
        for (const auto& each : all)
            if (each->are_on(*meter)) return each;
        const auto is_unused = [](const auto& each) { return each.use_count() == 1; };
        if (std::count_if(all.begin(), all.end(), is_unused) >= most_unused)
            all.erase(std::find_if(all.begin(), all.end(), is_unused));
        return all.emplace_back(std::make_shared<instruments>(std::move(meter)));
    }

    /// The address tells, because the meter is held: no new one can get it.
    [[nodiscard]] bool are_on(const otel::metrics::Meter& meter) const noexcept {
        return meter_.get() == &meter;
    }

    [[nodiscard]] attribute_budget& budget() noexcept { return budget_; }

    /// Null if the meter gives none.
    [[nodiscard]] otel::metrics::ObservableInstrument* gauge(series_index series) {
        return made(series).gauge.get();
    }

    void take(const builtin_report auto& report, const series_options& options) {
        const report_attributes chosen{report, options.attributes};
        const auto table = view_of(chosen.table_name), operation = view_of(chosen.operation);
        attribute_list<2> own, overflow;
        if (table) own.add_text(table_name_key, *table);
        if (chosen.schema_id) own.add(schema_id_key, *chosen.schema_id);
        if (operation) own.add_text(operation_key, *operation);
        overflow.add("otel.metric.overflow", true);

        const std::string key = attribute_budget::key_of(table, chosen.schema_id, operation);
        const attribute_budget::series_bits admitting = budget_.admitting(key);
        // Makes the instrument too, unless an earlier admission shows that it is there.
        const auto attributes = [&](series_index series) -> const attribute_list<2>& {
            if (admitting[series]) return own;
            made(series);
            if (budget_.admit(series, key, options.cardinality_limit)) return own;
            budget_.warn_once(options.cardinality_limit);
            return overflow;
        };
        const otel::context::Context current = otel::context::RuntimeContext::GetCurrent();
        const auto add = [&](series_index series, std::int64_t count) {
            const auto& under = attributes(series);
            series_[series].sum->Add(static_cast<std::uint64_t>(count), under, current);
        };
        const auto record = [&](series_index series, double ms) {
            const auto& under = attributes(series);
            series_[series].histogram->Record(ms, under, current);
        };
        measure(report, options.all_series, add, record);
        declared_.measure(report, add, record);
    }

private:
    struct known_meters {
        std::mutex mutex;
        std::vector<std::shared_ptr<instruments>> oldest_first;
    };

    /// One of the three, by its row's kind; it never changes once it is made.
    struct instrument {
        otel::nostd::unique_ptr<otel::metrics::Counter<std::uint64_t>> sum;
        otel::nostd::unique_ptr<otel::metrics::Histogram<double>> histogram;
        otel_ptr<otel::metrics::ObservableInstrument> gauge;
    };

    static std::optional<std::string_view> view_of(const std::optional<valid_utf8>& text) noexcept {
        return text ? std::optional{text->view()} : std::nullopt;
    }

    instrument& made(series_index series) {
        const std::lock_guard lock{mutex_};
        instrument& one = series_[series];
        if (one.sum || one.histogram || one.gauge) return one;
        const series_row row = declared_.row(series);
        const auto name = otel_text(row.name), description = otel_text(row.description),
                   in_unit = otel_text(row.unit);
        if (row.kind == series_kind::sum)
            one.sum = meter_->CreateUInt64Counter(name, description, in_unit);
        else if (row.kind == series_kind::histogram)
            one.histogram = meter_->CreateDoubleHistogram(name, description, in_unit);
        else
            one.gauge = meter_->CreateInt64ObservableGauge(name, description, in_unit);
        return one;
    }

    otel_ptr<otel::metrics::Meter> meter_;
    std::mutex mutex_;
    std::array<instrument, max_series> series_;
    attribute_budget budget_;
    declared_series declared_{"otel"};
};

} // namespace icemetrics::detail
