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
};

/// A stable name for programs: `many-small-files`.
[[nodiscard]] constexpr std::string_view wire_name(finding_kind kind) noexcept {
    constexpr std::array<std::string_view, 4> names{"no-manifest-pruned", "many-small-files",
                                                    "heavy-merge-on-read", "commit-retried"};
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
    std::int64_t small_file_bytes = 8 << 20; ///< A mean below this is small.
    std::int64_t min_delete_files = 20;
    double delete_files_per_data_file = 2;
    std::int64_t min_delete_bytes = 64 << 20;
    std::int64_t min_delete_records = 100'000;
    double delete_share = 0.25; ///< Of the data's bytes, or of its records.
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

inline void find_unpruned(const scan_report& report, const scan_cost& cost,
                          const finding_thresholds& limit, std::vector<finding>& found) {
    using enum scan_metric;
    const pruning& manifests = cost.data_manifests;
    if (manifests.efficiency() != 0.0 || manifests.kept < limit.min_manifests ||
        !is_meant_to_prune(report.filter))
        return;
    found.push_back(with_evidence(
        {finding_kind::no_manifest_pruned,
         fmt::format("The filter pruned no manifest: all {} were read.", grouped(manifests.kept)),
         "If the table is partitioned, filter on a partition column, with no function or cast."},
        report.metrics, {scanned_data_manifests, skipped_data_manifests, total_data_manifests}));
}

inline void find_small_files(const metric_map<scan_metric>& metrics, const scan_cost& cost,
                             const finding_thresholds& limit, std::vector<finding>& found) {
    using enum scan_metric;
    const std::int64_t files = metrics[result_data_files].value_or(0);
    const double mean = cost.mean_file_size.value_or(0);
    if (files < limit.min_small_files || mean == 0 ||
        mean >= static_cast<double>(limit.small_file_bytes))
        return;
    found.push_back(with_evidence(
        {finding_kind::many_small_files,
         fmt::format("Many small files: {} files average {}.", grouped(files),
                     human_bytes(*metrics[total_file_size_in_bytes] / files)),
         "Each file costs a request and a task. Compact them, or write larger ones."},
        metrics, {result_data_files, total_file_size_in_bytes, uncompacted_data_files}));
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
    detail::find_small_files(report.metrics, cost, thresholds, found);
    detail::find_heavy_deletes(report.metrics, thresholds, found);
    return found;
}

[[nodiscard]] inline std::vector<finding> findings(const commit_report& report) {
    const std::int64_t attempts = report.metrics[commit_metric::attempts].value_or(0);
    if (attempts < 2) return {};
    return {detail::with_evidence(
        {finding_kind::commit_retried,
         fmt::format("The commit needed {}.", detail::counted(attempts - 1, "retry", "retries")),
         "The usual cause is another writer that committed to the table at the same time."},
        report.metrics, {commit_metric::attempts, commit_metric::total_duration})};
}

} // namespace icemetrics
