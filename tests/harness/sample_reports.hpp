#pragma once

#include <icemetrics/core.hpp>

#include <cstdint>
#include <string>
#include <utility>

namespace harness {

/// Each metric is 100 plus its position: a count, or milliseconds.
template <icemetrics::metric_enum Metric>
icemetrics::metric_map<Metric> numbered_metrics() {
    icemetrics::metric_map<Metric> metrics;
    for (const Metric metric : icemetrics::all_metrics<Metric>) {
        const std::int64_t value = 100 + static_cast<std::int64_t>(metric);
        if (!metrics.set(metric, {1, icemetrics::time_unit::milliseconds, value}))
            metrics.set(metric, value);
    }
    return metrics;
}

inline icemetrics::scan_report full_scan(std::string table = "db.t") {
    return {.table_name = std::move(table),
            .snapshot_id = 77,
            .schema_id = 3,
            .metrics = numbered_metrics<icemetrics::scan_metric>()};
}

inline icemetrics::commit_report full_commit(std::string table = "db.t") {
    return {.table_name = std::move(table),
            .snapshot_id = 78,
            .operation = "append",
            .metrics = numbered_metrics<icemetrics::commit_metric>()};
}

/// A commit that adds one record and leaves `total` of them.
inline icemetrics::commit_report commit_leaving(std::int64_t total, std::string table = "db.t",
                                                std::int64_t sequence_number = 0) {
    icemetrics::commit_report commit{.table_name = std::move(table),
                                     .snapshot_id = total,
                                     .sequence_number = sequence_number,
                                     .operation = "append"};
    commit.metrics.set(icemetrics::commit_metric::added_records, 1);
    commit.metrics.set(icemetrics::commit_metric::total_records, total);
    return commit;
}

} // namespace harness
