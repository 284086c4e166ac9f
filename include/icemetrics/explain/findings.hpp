#pragma once

#include <icemetrics/explain/detail/quantities.hpp>
#include <icemetrics/explain/scan_cost.hpp>
#include <icemetrics/report/filter/filter.hpp>
#include <icemetrics/report/filter/walk.hpp>
#include <icemetrics/report/reports.hpp>
#include <icemetrics/support/printable.hpp>

#include <fmt/format.h>

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace icemetrics {

enum class finding_kind : std::uint8_t {
    no_manifest_pruned,
    many_small_files,
    heavy_merge_on_read,
    commit_retried,
    slow_planning,
    needs_compaction,
};

/// A stable name for programs: `many-small-files`.
[[nodiscard]] constexpr std::string_view wire_name(finding_kind kind) noexcept {
    constexpr std::array<std::string_view, 6> names{"no-manifest-pruned",  "many-small-files",
                                                    "heavy-merge-on-read", "commit-retried",
                                                    "slow-planning",       "needs-compaction"};
    return names[static_cast<std::size_t>(kind)];
}

/// Something in a report that deserves an operator's attention.
struct finding {
    finding_kind kind{};
    std::string message{};     ///< One sentence, with the figures.
    std::string_view advice{}; ///< What to look at next; a constant.
    /// The metrics that it rests on, by wire name, which is a constant too.
    std::vector<std::pair<std::string_view, std::int64_t>> evidence{};
};

/// Where findings begin. Each has a floor, below which the cost is too small to act on.
struct finding_thresholds {
    std::int64_t min_manifests = 10;
    std::int64_t min_small_files = 100;
    std::int64_t small_file_bytes = 8 << 20; ///< Or four times this, for ten times the files.
    std::int64_t min_delete_files = 20;
    double delete_files_per_data_file = 2;
    std::int64_t min_delete_bytes = 64 << 20;
    std::int64_t min_delete_records = 100'000;
    double delete_share = 0.25; ///< Of the data's bytes, or of its records.
    std::int64_t min_unpruned_bytes = std::int64_t{10} << 30; ///< From however few manifests.
    std::chrono::nanoseconds min_planning = std::chrono::seconds{5};
};

namespace detail {

/// False for a constant, and for the bare null and NaN guards that engines add to joins.
inline bool is_meant_to_prune(const filter& root) {
    bool selective = false;
    walk(root, [&selective](const filter& node, walk_step step) {
        if (step != walk_step::leaf) {
            selective |= node.op() == filter_op::logical_not;
        } else if (node.op() == filter_op::trusted_json) {
            // Every predicate has a column, and no spelling of a constant does.
            selective |= node.json().find(R"("term")") != std::string_view::npos ||
                         node.json().find(R"("reference")") != std::string_view::npos;
        } else {
            selective |= node.op() > filter_op::always_false && node.op() != filter_op::not_null &&
                         node.op() != filter_op::not_nan;
        }
    });
    return selective;
}

template <metric_enum Metric>
finding with_evidence(finding found, const metric_map<Metric>& metrics,
                      std::initializer_list<Metric> grounds) {
    for (const Metric metric : grounds)
        if (const auto value = metrics[metric])
            found.evidence.emplace_back(wire_name(metric), *value);
    return found;
}

/// A stage of planning that keeps this share has pruned next to nothing.
inline constexpr double unpruned_share = 0.8;

inline bool keeps_nearly_all(const pruning& stage) noexcept {
    return ratio(stage.kept, stage.total()) >= unpruned_share;
}

/// Reading every manifest is no fault in itself. It is when that takes long, or when the files are
/// not pruned either and there is much to read.
inline bool pruning_is_missed(const metric_map<scan_metric>& metrics, const scan_cost& cost,
                              const finding_thresholds& limit) noexcept {
    using enum scan_metric;
    const std::int64_t manifests = cost.data_manifests.kept;
    const auto files = amount(metrics, result_data_files);
    const auto bytes = amount(metrics, total_file_size_in_bytes);
    if (!keeps_nearly_all(cost.data_manifests) || files == 0) return false;
    const bool many = manifests >= limit.min_manifests;
    if (many && amount(metrics, total_planning_duration) >= limit.min_planning.count()) return true;

    // Where the skipped files are not counted, few files from many manifests show that there were
    // some.
    const bool counts_skipped = cost.data_files.total() > 0;
    if (counts_skipped ? !keeps_nearly_all(cost.data_files) : files && *files <= manifests / 10)
        return false;
    constexpr std::int64_t small_table_bytes = 64 << 20;
    return (many && (bytes.value_or(small_table_bytes) >= small_table_bytes ||
                     manifests / 5 >= limit.min_manifests)) ||
           (bytes >= limit.min_unpruned_bytes && (counts_skipped || manifests > 1));
}

inline void find_unpruned(const scan_report& report, const scan_cost& cost,
                          const finding_thresholds& limit, std::vector<finding>& found) {
    using enum scan_metric;
    if (!pruning_is_missed(report.metrics, cost, limit) || !is_meant_to_prune(report.filter))
        return;
    const pruning& manifests = cost.data_manifests;
    std::string message =
        manifests.skipped > 0
            ? fmt::format("The filter pruned hardly a manifest: {} of {} were read",
                          grouped(manifests.kept), grouped(manifests.total()))
        : manifests.kept > 1 ? fmt::format("The filter pruned no manifest: all {} were read",
                                           grouped(manifests.kept))
                             : "The filter pruned no manifest: the only one was read";
    if (const auto bytes = report.metrics[total_file_size_in_bytes];
        bytes >= limit.min_unpruned_bytes)
        message += ", which leaves " + human_bytes(*bytes);
    found.push_back(with_evidence(
        {finding_kind::no_manifest_pruned, message + '.',
         "If the table is partitioned, filter on a partition column, with no function or cast."},
        report.metrics,
        {scanned_data_manifests, skipped_data_manifests, total_data_manifests, skipped_data_files,
         total_file_size_in_bytes}));
}

/// Handing out tasks takes its time too, so a large result is allowed more.
inline void find_slow_planning(const metric_map<scan_metric>& metrics, const scan_cost& cost,
                               const finding_thresholds& limit, std::vector<finding>& found) {
    using enum scan_metric;
    constexpr std::int64_t nanoseconds_per_task = 200'000;
    const std::chrono::nanoseconds planning{amount(metrics, total_planning_duration).value_or(0)};
    if (planning.count() == 0 || planning < limit.min_planning ||
        (planning - limit.min_planning).count() / nanoseconds_per_task <
            amount(metrics, result_data_files).value_or(0))
        return;
    const std::int64_t manifests = cost.data_manifests.kept;
    found.push_back(with_evidence(
        {finding_kind::slow_planning,
         fmt::format("Planning took {}{}.", human_duration(planning),
                     manifests > 0 ? ", for " + counted(manifests, "manifest") : ""),
         manifests / 10 >= limit.min_manifests
             ? "Each manifest is a file to fetch. Rewrite them into fewer, by partition."
             : "Look at the storage's latency, and at how fast the engine takes the tasks."},
        metrics, {total_planning_duration, scanned_data_manifests, result_data_files}));
}

/// The more files there are, the larger each has to be before their number stops mattering.
inline bool are_many_and_small(std::int64_t files, std::int64_t bytes,
                               const finding_thresholds& limit) noexcept {
    if (files <= 0 || bytes <= 0) return false;
    const std::int64_t mean = bytes / files;
    return (files >= limit.min_small_files && mean < limit.small_file_bytes) ||
           (files / 10 >= limit.min_small_files && mean / 4 < limit.small_file_bytes);
}

inline void find_small_files(const metric_map<scan_metric>& metrics,
                             const finding_thresholds& limit, std::vector<finding>& found) {
    using enum scan_metric;
    const std::int64_t files = metrics[result_data_files].value_or(0);
    const std::int64_t bytes = metrics[total_file_size_in_bytes].value_or(0);
    if (!are_many_and_small(files, bytes, limit)) return;
    found.push_back(with_evidence(
        {finding_kind::many_small_files,
         fmt::format("Many small files: {} files average {}.", grouped(files),
                     human_bytes(bytes / files)),
         "Each file costs a request and a task. Compact them, or write larger ones."},
        metrics, {result_data_files, total_file_size_in_bytes, uncompacted_data_files}));
}

/// A scan reads only part of a table, so a table is allowed ten times a scan's small files.
inline void find_piled_up_files(const metric_map<commit_metric>& metrics,
                                std::vector<finding>& found) {
    using enum commit_metric;
    constexpr std::int64_t min_files = 1000;
    const std::int64_t files = amount(metrics, total_data_files).value_or(0);
    const std::int64_t bytes = amount(metrics, total_files_size_bytes).value_or(0);
    const std::int64_t deletes = amount(metrics, total_delete_files).value_or(0);
    const bool small = are_many_and_small(files, bytes, {.min_small_files = min_files});
    if (!small && (deletes < min_files || deletes / 2 < files)) return;
    found.push_back(
        with_evidence({finding_kind::needs_compaction,
                       fmt::format("The table now has {}{}{}.", counted(files, "data file"),
                                   small ? " that average " + human_bytes(bytes / files) : "",
                                   deletes > 0 ? ", and " + counted(deletes, "delete file") : ""),
                       "Every scan pays for them. Rewrite the data files, and commit less often."},
                      metrics, {total_data_files, total_files_size_bytes, total_delete_files}));
}

inline void find_retries(const metric_map<commit_metric>& metrics, std::vector<finding>& found) {
    const std::int64_t attempts = metrics[commit_metric::attempts].value_or(0);
    if (attempts < 2) return;
    found.push_back(with_evidence(
        {finding_kind::commit_retried,
         fmt::format("The commit needed {}.", counted(attempts - 1, "retry", "retries")),
         "The usual cause is another writer that committed to the table at the same time."},
        metrics, {commit_metric::attempts, commit_metric::total_duration}));
}

inline void find_heavy_deletes(const metric_map<scan_metric>& metrics,
                               const finding_thresholds& limit, std::vector<finding>& found) {
    using enum scan_metric;
    const auto share = [&](scan_metric deletes, scan_metric data) {
        return ratio(amount(metrics, deletes), amount(metrics, data));
    };
    const auto heavy = [&](scan_metric deletes, scan_metric data, std::int64_t floor, double from) {
        return metrics[deletes] >= floor && share(deletes, data) >= from;
    };
    const auto note = [&](scan_metric deletes, scan_metric data, const std::string& figures) {
        found.push_back(with_evidence(
            {finding_kind::heavy_merge_on_read, "Heavy merge-on-read: " + figures + '.',
             "Every read merges these again. Rewrite the data files to apply them once."},
            metrics, {deletes, data}));
    };
    if (heavy(result_delete_files, result_data_files, limit.min_delete_files,
              limit.delete_files_per_data_file))
        note(result_delete_files, result_data_files,
             fmt::format("{:.1f} delete files for each data file",
                         *share(result_delete_files, result_data_files)));
    else if (heavy(total_delete_file_size_in_bytes, total_file_size_in_bytes,
                   limit.min_delete_bytes, limit.delete_share))
        note(total_delete_file_size_in_bytes, total_file_size_in_bytes,
             fmt::format("{} of deletes to apply to {} of data",
                         human_bytes(*metrics[total_delete_file_size_in_bytes]),
                         human_bytes(*metrics[total_file_size_in_bytes])));
    else if (heavy(result_delete_records, result_data_records, limit.min_delete_records,
                   limit.delete_share))
        note(result_delete_records, result_data_records,
             fmt::format("{} deletes to apply to {}", grouped(*metrics[result_delete_records]),
                         counted(*metrics[result_data_records], "record")));
}

} // namespace detail

/// What deserves attention, and only what the report's own metrics show.
[[nodiscard]] inline std::vector<finding> findings(const scan_report& report,
                                                   const finding_thresholds& thresholds = {}) {
    const scan_cost cost = cost_of(report.metrics);
    std::vector<finding> found;
    detail::find_unpruned(report, cost, thresholds, found);
    detail::find_small_files(report.metrics, thresholds, found);
    detail::find_heavy_deletes(report.metrics, thresholds, found);
    detail::find_slow_planning(report.metrics, cost, thresholds, found);
    return found;
}

[[nodiscard]] inline std::vector<finding> findings(const commit_report& report) {
    std::vector<finding> found;
    detail::find_retries(report.metrics, found);
    detail::find_piled_up_files(report.metrics, found);
    return found;
}

} // namespace icemetrics
