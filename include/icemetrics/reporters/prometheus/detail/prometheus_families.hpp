#pragma once

#include <icemetrics/reporters/series/detail/prometheus_names.hpp>
#include <icemetrics/reporters/series/detail/series_table.hpp>

#include <prometheus/counter.h>
#include <prometheus/family.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace icemetrics::detail {

/// The series under one set of labels. Each is made by its first value, so that an absent metric
/// has none, and is remembered, since prometheus-cpp hashes the labels on every look-up.
struct labelled_series {
    explicit labelled_series(::prometheus::Labels its) : labels(std::move(its)) {}

    ::prometheus::Labels labels;
    std::array<std::atomic<void*>, max_series> made{}; // each of its row's kind
};

/// The table's series on one registry. Thread-safe, but for `declare`.
class prometheus_families {
public:
    prometheus_families(::prometheus::Registry& registry, bool all_series,
                        std::span<const double> buckets)
        : registry_(&registry), buckets_(buckets.begin(), buckets.end()) {
        std::erase_if(buckets_, [](double bound) { return !std::isfinite(bound); });
        std::sort(buckets_.begin(), buckets_.end());
        buckets_.erase(std::unique(buckets_.begin(), buckets_.end()), buckets_.end());

        for (series_index i = 0; i < series_count; ++i)
            if (all_series || series_table::rows[i].curated) declare(i, series_table::rows[i]);
    }

    /// Registers the series, unless that has been done.
    void declare(series_index series, const series_row& row) {
        if (families_[series]) return;
        const auto build = [&](auto builder) {
            builder.Name(prometheus_name(row)).Help(std::string{row.description});
            families_[series] = &builder.Register(*registry_);
        };
        switch (row.kind) {
        case series_kind::sum: return build(::prometheus::BuildCounter());
        case series_kind::gauge: return build(::prometheus::BuildGauge());
        case series_kind::histogram: return build(::prometheus::BuildHistogram());
        }
    }

    void add(labelled_series& to, series_index series, double amount) {
        one_of<::prometheus::Counter>(to, series).Increment(amount);
    }

    void set(labelled_series& to, series_index series, double total) {
        one_of<::prometheus::Gauge>(to, series).Set(total);
    }

    void record(labelled_series& to, series_index series, double milliseconds) {
        one_of<::prometheus::Histogram>(to, series, buckets_).Observe(milliseconds);
    }

private:
    template <class Metric>
    Metric& one_of(labelled_series& set, series_index series, const auto&... arguments) {
        void* made = set.made[series].load(std::memory_order_acquire);
        if (!made) [[unlikely]] { // threads that race here are given the same one
            made = &static_cast<::prometheus::Family<Metric>*>(families_[series])
                        ->Add(set.labels, arguments...);
            set.made[series].store(made, std::memory_order_release);
        }
        return *static_cast<Metric*>(made);
    }

    ::prometheus::Registry* registry_;
    std::vector<double> buckets_;
    std::array<::prometheus::Collectable*, max_series> families_{};
};

} // namespace icemetrics::detail
