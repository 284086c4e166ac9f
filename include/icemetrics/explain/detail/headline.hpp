#pragma once

#include <icemetrics/explain/detail/text_block.hpp>
#include <icemetrics/explain/findings.hpp>
#include <icemetrics/explain/scan_cost.hpp>
#include <icemetrics/report/reports.hpp>

#include <fmt/format.h>

#include <string>
#include <vector>

// A report in one printable line.
namespace icemetrics::detail {

inline std::string finding_tags(const std::vector<finding>& all) {
    std::string tags;
    for (const finding& found : all) tags.append(" [").append(wire_name(found.kind)) += ']';
    return tags;
}

inline std::string headline(const scan_report& report) {
    using enum scan_metric;
    const metric_map<scan_metric>& metrics = report.metrics;
    const pruning manifests = cost_of(metrics).data_manifests;
    const std::string figures =
        joined({joined({bytes_text(metrics[total_file_size_in_bytes]),
                        count_text(metrics[result_data_files], "file")},
                       " in "),
                manifests.total() == 0 ? ""
                                       : fmt::format("{} of {}", grouped(manifests.kept),
                                                     counted(manifests.total(), "manifest")),
                framed("planned in ", time_text(metrics[total_planning_duration]))});
    return "scan of " + brief_name(report.table_name) + framed(": ", figures) +
           finding_tags(findings(report));
}

inline std::string headline(const commit_report& report) {
    using enum commit_metric;
    const metric_map<commit_metric>& metrics = report.metrics;
    const std::string figures =
        joined({brief_name(report.operation),
                framed("added ", count_text(metrics[added_data_files], "data file")),
                framed("removed ", count_text(metrics[removed_data_files], "data file")),
                framed("added ", count_text(metrics[added_delete_files], "delete file")),
                count_text(metrics[attempts], "attempt"), time_text(metrics[total_duration])});
    return "commit to " + brief_name(report.table_name) + framed(": ", figures) +
           finding_tags(findings(report));
}

inline std::string headline(const failure_report& report) {
    return fmt::format("failed {} {} after {}{}{}",
                       report.kind == operation_kind::scan ? "scan of" : "commit to",
                       brief_name(report.table_name), human_duration(report.duration),
                       framed(" and ", count_text(unless_zero(report.attempts), "attempt")),
                       framed(": ", brief_name(report.reason)));
}

} // namespace icemetrics::detail
