#pragma once

#include <icemetrics/reporters/otel/detail/attribute_budget.hpp>
#include <icemetrics/reporters/otel/detail/instruments.hpp>
#include <icemetrics/reporters/otel/detail/otel_api.hpp>
#include <icemetrics/reporters/series/detail/measurements.hpp>
#include <icemetrics/reporters/series/detail/table_totals.hpp>
#include <icemetrics/reporters/series/series_options.hpp>

#include <opentelemetry/metrics/async_instruments.h>
#include <opentelemetry/metrics/observer_result.h>

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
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
    void observe(std::size_t which, attribute_budget& budget,
                 otel::metrics::ObserverResultT<std::int64_t>& to) {
        std::unique_lock lock{mutex_};
        const series_index series = series_of(table_totals::metrics[which]);
        const std::size_t limit = options_.cardinality_limit;
        if (!options_.attributes.table_name) {
            if (const auto total = totals_.of_all_tables()[which]) to.Observe(*total);
            return;
        }
        bool all_fit = true;
        for (const auto& [name, table] : totals_.by_table()) {
            if (!table.latest[which]) continue;
            attribute_list<1> attributes;
            attributes.add_text(table_name_key, name);
            if (budget.admit(series, attribute_budget::key_of(name), limit))
                to.Observe(*table.latest[which], attributes);
            else
                all_fit = false;
        }
        lock.unlock();
        if (!all_fit) budget.warn_once(limit);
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
    total_gauge(instruments& on, observed_totals& totals, std::size_t which)
        : totals_(&totals), budget_(&on.budget()), which_(which),
          gauge_(on.gauge(series_of(table_totals::metrics[which]))) {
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
            guarded("otel", [&] { self.totals_->observe(self.which_, *self.budget_, **to); });
    }

    observed_totals* totals_;
    attribute_budget* budget_;
    std::size_t which_;
    otel::metrics::ObservableInstrument* gauge_;
};

/// One reporter's use of one meter. With `totals`, the meter's gauges show those too.
struct meter_use {
    meter_use(otel_ptr<otel::metrics::Meter> meter, observed_totals* totals)
        : series(instruments::of(std::move(meter))) {
        for (std::size_t i = 0; totals && i < gauges.size(); ++i)
            gauges[i].emplace(*series, *totals, i);
    }

    const std::shared_ptr<instruments> series;
    std::array<std::optional<total_gauge>, table_totals::metrics.size()> gauges;
};

} // namespace icemetrics::detail
