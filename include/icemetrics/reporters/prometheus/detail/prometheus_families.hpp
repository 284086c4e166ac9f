#pragma once

#include <icemetrics/reporters/detail/series/series_table.hpp>
#include <icemetrics/reporters/prometheus/detail/prometheus_names.hpp>

#include <prometheus/counter.h>
#include <prometheus/family.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <string>
#include <vector>

namespace icemetrics::detail {

/// The series under one set of labels. Each is made by its first value, so that an absent metric
/// has none, and is remembered, since prometheus-cpp hashes the labels on every look-up.
struct labelled_series {
    ::prometheus::Labels labels;
    std::array<void*, series_count> made{}; // each of its row's kind
};

/// The table's series on one registry. Not thread-safe.
class prometheus_families {
public:
    prometheus_families(::prometheus::Registry& registry, bool all_series,
                        std::span<const double> buckets)
        : buckets_(buckets.begin(), buckets.end()) {
        std::erase_if(buckets_, [](double bound) { return !std::isfinite(bound); });
        std::sort(buckets_.begin(), buckets_.end());
        buckets_.erase(std::unique(buckets_.begin(), buckets_.end()), buckets_.end());

        for (series_index i = 0; i < series_count; ++i) {
            const series_row& row = series_table::rows[i];
            if (!all_series && !row.curated) continue;
            const auto declare = [&](auto builder) {
                builder.Name(prometheus_name(row)).Help(std::string{row.description});
                families_[i] = &builder.Register(registry);
            };
            switch (row.kind) {
            case series_kind::sum: declare(::prometheus::BuildCounter()); break;
            case series_kind::gauge: declare(::prometheus::BuildGauge()); break;
            case series_kind::histogram: declare(::prometheus::BuildHistogram()); break;
            }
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
        if (!set.made[series])
            set.made[series] = &static_cast<::prometheus::Family<Metric>*>(families_[series])
                                    ->Add(set.labels, arguments...);
        return *static_cast<Metric*>(set.made[series]);
    }

    std::vector<double> buckets_;
    std::array<::prometheus::Collectable*, series_count> families_{};
};

} // namespace icemetrics::detail
