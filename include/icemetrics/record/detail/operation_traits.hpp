#pragma once

#include <icemetrics/record/context_options.hpp>
#include <icemetrics/record/info.hpp>
#include <icemetrics/report/detail/snapshot_summary.hpp>
#include <icemetrics/report/filter/mask.hpp>
#include <icemetrics/report/metric_table.hpp>
#include <icemetrics/report/reports.hpp>

#include <cstdint>
#include <utility>

namespace icemetrics::detail {

/// All that differs between the life of a scan and that of a commit.
template <metric_enum Metric>
struct operation_traits;

template <>
struct operation_traits<scan_metric> {
    using info = scan_info;
    using report = scan_report;
    static constexpr operation_kind kind = operation_kind::scan;
    static constexpr scan_metric duration = scan_metric::total_planning_duration;

    static void complete(scan_report& to, scan_info&& from, const context_options& options) {
        to.snapshot_id = from.snapshot_id;
        to.schema_id = from.schema_id;
        to.projected_field_ids = std::move(from.projected_field_ids);
        to.projected_field_names = std::move(from.projected_field_names);
        to.metadata = std::move(from.metadata);
        if (from.filter.op() != filter_op::always_true)
            to.filter = options.mask_literals ? mask(from.filter) : std::move(from.filter);
    }

    static std::int64_t attempts(const scan_report&) noexcept { return 0; }
};

template <>
struct operation_traits<commit_metric> {
    using info = commit_info;
    using report = commit_report;
    static constexpr operation_kind kind = operation_kind::commit;
    static constexpr commit_metric duration = commit_metric::total_duration;

    static void complete(commit_report& to, commit_info&& from, const context_options&) {
        to.snapshot_id = from.snapshot_id;
        to.sequence_number = from.sequence_number;
        to.operation = std::move(from.operation);
        to.metadata = std::move(from.metadata);
        copy_summary(from.summary, to.metrics);
    }

    static std::int64_t attempts(const commit_report& report) noexcept {
        return report.metrics[commit_metric::attempts].value_or(0);
    }
};

} // namespace icemetrics::detail
