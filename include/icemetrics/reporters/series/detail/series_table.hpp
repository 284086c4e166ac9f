#pragma once

#include <icemetrics/report/metric_table.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>

// What both exporters export: one series for each row of the metric table, then the failures.
namespace icemetrics {

/// Upper bounds in milliseconds, from a plan served by caches to one of five minutes.
inline constexpr std::array<double, 20> duration_buckets_ms{
    0.1, 0.25, 0.5,   1,     2.5,   5,      10,     25,     50,      100,
    250, 500,  1'000, 2'500, 5'000, 10'000, 30'000, 60'000, 120'000, 300'000};

namespace detail {

enum class series_kind : std::uint8_t { sum, gauge, histogram };

struct series_row {
    std::string_view name;
    std::string_view description;
    series_kind kind = series_kind::sum;
    std::string_view unit{};
    bool curated = false;
};

/// A position in `series_table::rows`.
using series_index = std::size_t;

template <metric_enum Metric>
constexpr series_index series_of(Metric metric) noexcept {
    constexpr series_index first =
        std::same_as<Metric, scan_metric> ? 0 : metric_count<scan_metric>;
    return first + index_of(metric);
}

inline constexpr series_index scan_failures =
    metric_count<scan_metric> + metric_count<commit_metric>;
inline constexpr series_index commit_failures = scan_failures + 1;
inline constexpr series_index failed_commit_attempts = scan_failures + 2;
inline constexpr series_index failed_partial_commits = scan_failures + 3;
inline constexpr std::size_t series_count = scan_failures + 4;

/// An engine's declared metrics take the positions from `series_count` on.
inline constexpr std::size_t max_declared_series = 64;
inline constexpr std::size_t max_series = series_count + max_declared_series;

constexpr series_row series_row_for(const metric_row& metric) noexcept {
    const bool curated = metric.tier == metric_tier::curated;
    if (metric.kind == metric_kind::timer)
        return {metric.otel_name, metric.meaning, series_kind::histogram, "ms", curated};
    return {metric.otel_name, metric.meaning,
            metric.kind == metric_kind::gauge ? series_kind::gauge : series_kind::sum,
            metric.unit == unit::bytes ? "By" : "", curated};
}

struct series_table {
    static constexpr std::array<series_row, series_count> rows = [] {
        std::array<series_row, series_count> all{};
        series_index next = 0;
        for (const metric_row& metric : metric_table<scan_metric>::rows)
            all[next++] = series_row_for(metric);
        for (const metric_row& metric : metric_table<commit_metric>::rows)
            all[next++] = series_row_for(metric);
        all[scan_failures] = {"iceberg.scan.failures", "Scans that the engine gave up on"};
        all[commit_failures] = {"iceberg.commit.failures", "Commits that the engine gave up on"};
        all[failed_commit_attempts] = {"iceberg.commit.failures.attempts",
                                       "Tries of the commits that the engine gave up on"};
        all[failed_partial_commits] = {
            "iceberg.commit.failures.partial",
            "Those of the failed commits that a streaming sink marked as partial"};
        return all;
    }();
};

} // namespace detail
} // namespace icemetrics
