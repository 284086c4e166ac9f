#pragma once

#include <icemetrics/reporters/detail/series/measurements.hpp>
#include <icemetrics/reporters/detail/series/table_totals.hpp>
#include <icemetrics/reporters/otel/detail/otel_api.hpp>
#include <icemetrics/reporters/series_options.hpp>

#include <opentelemetry/metrics/async_instruments.h>
#include <opentelemetry/metrics/meter.h>
#include <opentelemetry/metrics/observer_result.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <utility>

// ABI 1 has no synchronous gauge, so the reporter keeps the totals and the SDK asks for them.
namespace icemetrics::detail {

/// Written by reporting threads, and read by the SDK's collecting thread.
class observed_totals {
public:
    explicit observed_totals(const series_options& options) noexcept
        : options_(options), totals_(options.max_tables) {}

    void take(const commit_report& commit) {
        std::unique_lock lock{mutex_};
        if (totals_.take(commit, std::chrono::steady_clock::now())) return;
        if (std::exchange(warned_, true)) return;
        lock.unlock();
        warn_of_table_limit("otel", options_.max_tables);
    }

    /// `which` is a position in `table_totals::metrics`.
    void observe(std::size_t which, otel::metrics::ObserverResultT<std::int64_t>& to) {
        const std::lock_guard lock{mutex_};
        if (!options_.attributes.table_name) {
            if (const auto total = totals_.of_all_tables()[which]) to.Observe(*total);
            return;
        }
        for (const auto& [name, table] : totals_.by_table()) {
            attribute_list<1> attributes;
            attributes.add_text(table_name_key, name);
            if (const auto total = table.latest[which]) to.Observe(*total, attributes);
        }
    }

private:
    const series_options options_;
    std::mutex mutex_;
    table_totals totals_;
    bool warned_ = false;
};

/// One of the totals on one meter, for as long as this lives.
class total_gauge {
public:
    total_gauge(otel::metrics::Meter& meter, observed_totals& totals, std::size_t which)
        : totals_(&totals), which_(which) {
        const series_row& row = series_table::rows[series_of(table_totals::metrics[which])];
        gauge_ = meter.CreateInt64ObservableGauge(otel_text(row.name), otel_text(row.description),
                                                  otel_text(row.unit));
        if (gauge_) gauge_->AddCallback(&observe, this);
    }

    total_gauge(const total_gauge&) = delete;
    total_gauge& operator=(const total_gauge&) = delete;

    /// Waits for a collection that is under way.
    ~total_gauge() {
        if (gauge_) gauge_->RemoveCallback(&observe, this);
    }

private:
    static void observe(otel::metrics::ObserverResult result, void* state) noexcept {
        const auto& self = *static_cast<const total_gauge*>(state);
        using integers = otel_ptr<otel::metrics::ObserverResultT<std::int64_t>>;
        if (const integers* to = otel::nostd::get_if<integers>(&result))
            self.totals_->observe(self.which_, **to);
    }

    observed_totals* totals_;
    std::size_t which_;
    otel_ptr<otel::metrics::ObservableInstrument> gauge_;
};

} // namespace icemetrics::detail
