#pragma once

#include <icemetrics/explain/detail/text_block.hpp>
#include <icemetrics/explain/filter_text.hpp>
#include <icemetrics/explain/findings.hpp>
#include <icemetrics/explain/scan_cost.hpp>
#include <icemetrics/report/reports.hpp>
#include <icemetrics/support/printable.hpp>

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace icemetrics {
namespace detail {

inline std::string planning_text(const metric_map<scan_metric>& metrics) {
    using enum scan_metric;
    const std::string parts =
        joined({framed("reading manifests ", time_text(metrics[manifest_read_duration])),
                framed("filtering ", time_text(metrics[manifest_filter_duration]))});
    return joined({time_text(metrics[total_planning_duration]), framed("(", parts, ")")}, " ");
}

inline void add_result_rows(text_block& block, const metric_map<scan_metric>& metrics) {
    using enum scan_metric;
    const reported files = metrics[result_data_files];
    const reported bytes = metrics[total_file_size_in_bytes];
    if (files == 0 && !unless_zero(bytes)) return block.row("to read", "nothing");
    const std::string mean = files > 1 && bytes > 0 ? human_bytes(*bytes / *files) : "";
    block.rows("to read",
               joined({joined({bytes_text(bytes), count_text(files, "file")}, " in "),
                       framed("", mean, " on average")}),
               joined({count_text(metrics[result_data_records], "record"),
                       framed("", count_text(unless_zero(metrics[uncompacted_data_files]), "file"),
                              " not yet compacted")}));
}

inline std::string delete_kinds_text(reported equality, reported positional, reported vectors) {
    return framed("(",
                  joined({number_text(unless_zero(equality), " equality"),
                          number_text(unless_zero(positional), " positional"),
                          count_text(unless_zero(vectors), "deletion vector")}),
                  ")");
}

inline void add_delete_rows(text_block& block, const metric_map<scan_metric>& metrics,
                            const scan_cost& cost) {
    using enum scan_metric;
    const std::string indexed =
        joined({count_text(unless_zero(metrics[indexed_delete_files]), "file"),
                counts_deletes_per_task(metrics)
                    ? ""
                    : delete_kinds_text(metrics[equality_delete_files],
                                        metrics[positional_delete_files], metrics[dvs])},
               " ");
    const pruning& manifests = cost.delete_manifests;
    block.row(
        "deletes",
        joined({indexed, number_text(unless_zero(metrics[skipped_delete_files]), " pruned"),
                manifests.total() == 0 ? ""
                                       : fmt::format("{} of {} scanned", grouped(manifests.kept),
                                                     counted(manifests.total(), "manifest"))}));

    const double each = cost.delete_files_per_data_file.value_or(0);
    block.row(
        "to merge",
        joined({joined({bytes_text(unless_zero(metrics[total_delete_file_size_in_bytes])),
                        count_text(unless_zero(metrics[result_delete_files]), "delete file read")},
                       " in "),
                each >= 0.05 ? fmt::format("{:.1f} for each data file", each) : "",
                count_text(unless_zero(metrics[result_delete_records]), "record")}));
}

/// The added, removed or total figures of a commit.
struct commit_figures {
    commit_metric data_files, records, bytes, delete_files, equality_deletes, positional_deletes;
};

inline void add_commit_rows(text_block& block, std::string_view label,
                            const metric_map<commit_metric>& metrics, const commit_figures& figures,
                            std::string_view delete_kinds) {
    const auto some = [&](commit_metric metric) { return unless_zero(metrics[metric]); };
    const std::string data = joined({count_text(metrics[figures.data_files], "data file"),
                                     count_text(metrics[figures.records], "record")});
    const std::string deletes =
        joined({joined({count_text(some(figures.delete_files), "delete file"), delete_kinds}, " "),
                count_text(some(figures.equality_deletes), "equality delete"),
                count_text(some(figures.positional_deletes), "positional delete")});
    // The size is that of data and delete files together.
    block.row(label,
              joined({bytes_text(metrics[figures.bytes]), data.empty() ? deletes : data}, ": "));
    if (!data.empty()) block.row("", deletes);
}

inline void add_rows(text_block& block, const scan_report& report) {
    const scan_cost cost = cost_of(report.metrics);
    block.row("snapshot", fmt::format("{}, schema {}", report.snapshot_id, report.schema_id));
    block.row("filter", filter_text(report.filter, 400));
    block.row("columns", listed(report.projected_field_names, 12, brief_name));
    block.row("planning", planning_text(report.metrics));

    const bool filtered = report.filter.op() != filter_op::always_true;
    if (cost.data_manifests.total() > 0)
        block.bar_row("manifests", cost.data_manifests, "scanned",
                      filtered ? "pruned" : "without live files");
    else
        block.row(
            "manifests",
            joined({number_text(report.metrics[scan_metric::total_data_manifests], " in all"),
                    number_text(report.metrics[scan_metric::scanned_data_manifests], " scanned"),
                    number_text(report.metrics[scan_metric::skipped_data_manifests], " skipped")}));
    if (filtered || cost.data_files.skipped > 0) block.files_row(cost.data_files);
    add_result_rows(block, report.metrics);
    add_delete_rows(block, report.metrics, cost);
    block.custom_row(report.metrics);
}

/// What a commit changes, or was to.
inline void add_change_rows(text_block& block, const metric_map<commit_metric>& metrics) {
    using enum commit_metric;
    add_commit_rows(block, "added", metrics,
                    {added_data_files, added_records, added_files_size_bytes, added_delete_files,
                     added_equality_deletes, added_positional_deletes},
                    delete_kinds_text(metrics[added_equality_delete_files],
                                      metrics[added_positional_delete_files], metrics[added_dvs]));
    add_commit_rows(block, "removed", metrics,
                    {removed_data_files, removed_records, removed_files_size_bytes,
                     removed_delete_files, removed_equality_deletes, removed_positional_deletes},
                    delete_kinds_text(metrics[removed_equality_delete_files],
                                      metrics[removed_positional_delete_files],
                                      metrics[removed_dvs]));
    add_commit_rows(block, "table now", metrics,
                    {total_data_files, total_records, total_files_size_bytes, total_delete_files,
                     total_equality_deletes, total_positional_deletes},
                    "");
    block.row(
        "manifests",
        joined({number_text(metrics[manifests_created], " created"),
                number_text(metrics[manifests_replaced], " replaced"),
                number_text(metrics[manifests_kept], " kept"),
                framed("", count_text(metrics[manifest_entries_processed], "entry", "entries"),
                       " processed")}));
    block.custom_row(metrics);
}

inline void add_rows(text_block& block, const commit_report& report) {
    using enum commit_metric;
    const metric_map<commit_metric>& metrics = report.metrics;
    block.row("operation", brief_name(report.operation));
    block.row("snapshot",
              fmt::format("{}, sequence number {}", report.snapshot_id, report.sequence_number));
    block.row("took", joined({time_text(metrics[total_duration]),
                              count_text(metrics[attempts], "attempt")}));
    add_change_rows(block, metrics);
}

/// How far a scan got through its data manifests.
inline std::string progress_text(const metric_map<scan_metric>& metrics) {
    const std::int64_t done = cost_of(metrics).data_manifests.total();
    const std::int64_t listed = metrics[scan_metric::total_data_manifests].value_or(0);
    if (listed <= 0 || done > listed) return "";
    return fmt::format("{} of {} ({})", grouped(done), counted(listed, "manifest"),
                       percent(*ratio(done, listed)));
}

} // namespace detail

/// A scan as a block of text for people, with its findings; each line ends in a newline. UTF-8,
/// with no control character. The wording may change: programs use `findings` and `cost_of`.
[[nodiscard]] inline std::string explain(const scan_report& report,
                                         const finding_thresholds& thresholds = {}) {
    using namespace detail;
    text_block block{"Scan of " + brief_name(report.table_name)};
    add_rows(block, report);
    block.metadata_row(report.metadata);
    block.add(findings(report, thresholds));
    return std::move(block).text();
}

[[nodiscard]] inline std::string explain(const commit_report& report,
                                         const finding_thresholds& thresholds = {}) {
    using namespace detail;
    text_block block{"Commit to " + brief_name(report.table_name)};
    add_rows(block, report);
    block.metadata_row(report.metadata);
    block.add(findings(report, thresholds));
    return std::move(block).text();
}

[[nodiscard]] inline std::string explain(const failure_report& report) {
    using namespace detail;
    text_block block{
        (report.kind == operation_kind::scan ? "Failed scan of " : "Failed commit to ") +
        brief_name(report.table_name)};
    block.row("reason", printable(clipped(report.reason, 1000)));
    block.row("after", joined({human_duration(report.duration),
                               count_text(unless_zero(report.attempts), "attempt")}));
    if (report.scan) {
        block.row("reached", progress_text(report.scan->metrics));
        add_rows(block, *report.scan);
    }
    if (report.commit) {
        block.row("operation", brief_name(report.commit->operation));
        add_change_rows(block, report.commit->metrics);
    }
    block.metadata_row(report.metadata);
    return std::move(block).text();
}

} // namespace icemetrics
