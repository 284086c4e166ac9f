#pragma once

#include <icemetrics/report/metric_map.hpp>
#include <icemetrics/report/metric_table.hpp>
#include <icemetrics/support/detail/integers.hpp>
#include <icemetrics/support/string_map.hpp>

#include <string_view>

namespace icemetrics::detail {

/// Copies what a snapshot summary holds. A key that is absent or no integer gives no metric.
inline void copy_summary(const string_map& summary, metric_map<commit_metric>& metrics) noexcept {
    for (const commit_metric metric : all_metrics<commit_metric>) {
        const std::string_view key = row_of(metric).summary_key;
        if (key.empty()) continue;
        if (const auto value = parse_integer(summary.get(key).value_or("")))
            metrics.set(metric, *value);
    }
}

} // namespace icemetrics::detail
