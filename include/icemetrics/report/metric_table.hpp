#pragma once

#include <icemetrics/report/units.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

// The one table of metrics, in the order that Java writes them. Counting, writing, reading,
// logging, export and docs/metrics.md all follow from it, so a new metric is one new row.
//
// ROW(enumerator, wire name, kind, unit, tier, snapshot summary key, OpenTelemetry name, meaning)

// clang-format off
#define ICEMETRICS_SCAN_METRICS(ROW)                                                               \
    ROW(total_planning_duration, "total-planning-duration", timer, undefined, curated,             \
        "", "iceberg.scan.planning.duration", "Time spent planning the scan")                      \
    ROW(result_data_files, "result-data-files", counter, count, curated,                           \
        "", "iceberg.scan.result.data_files", "Data files in the result")                          \
    ROW(result_delete_files, "result-delete-files", counter, count, curated,                       \
        "", "iceberg.scan.result.delete_files",                                                    \
        "Delete files in the result, once for each data file that they apply to")                  \
    ROW(total_data_manifests, "total-data-manifests", counter, count, standard,                    \
        "", "iceberg.scan.data_manifests.total", "Data manifests in the snapshot")                 \
    ROW(total_delete_manifests, "total-delete-manifests", counter, count, standard,                \
        "", "iceberg.scan.delete_manifests.total", "Delete manifests in the snapshot")             \
    ROW(scanned_data_manifests, "scanned-data-manifests", counter, count, curated,                 \
        "", "iceberg.scan.data_manifests.scanned", "Data manifests that were opened")              \
    ROW(skipped_data_manifests, "skipped-data-manifests", counter, count, curated,                 \
        "", "iceberg.scan.data_manifests.skipped",                                                 \
        "Data manifests left unopened: excluded by the filter, or without live files")             \
    ROW(total_file_size_in_bytes, "total-file-size-in-bytes", counter, bytes, curated,             \
        "", "iceberg.scan.file_size.bytes", "Size of the data files in the result")                \
    ROW(total_delete_file_size_in_bytes, "total-delete-file-size-in-bytes", counter, bytes,        \
        standard, "", "iceberg.scan.delete_file_size.bytes",                                       \
        "Size of the delete files in the result, once for each data file that they apply to")      \
    ROW(skipped_data_files, "skipped-data-files", counter, count, standard,                        \
        "", "iceberg.scan.data_files.skipped",                                                     \
        "Data files of opened manifests that the filter excluded")                                 \
    ROW(skipped_delete_files, "skipped-delete-files", counter, count, standard,                    \
        "", "iceberg.scan.delete_files.skipped",                                                   \
        "Delete files of opened manifests that the filter excluded")                               \
    ROW(scanned_delete_manifests, "scanned-delete-manifests", counter, count, standard,            \
        "", "iceberg.scan.delete_manifests.scanned", "Delete manifests that were opened")          \
    ROW(skipped_delete_manifests, "skipped-delete-manifests", counter, count, standard,            \
        "", "iceberg.scan.delete_manifests.skipped",                                               \
        "Delete manifests left unopened: excluded by the filter, or without live files")           \
    ROW(indexed_delete_files, "indexed-delete-files", counter, count, standard,                    \
        "", "iceberg.scan.delete_files.indexed", "Delete files that passed the filter, each once") \
    ROW(equality_delete_files, "equality-delete-files", counter, count, standard,                  \
        "", "iceberg.scan.delete_files.equality", "Indexed equality delete files")                 \
    ROW(positional_delete_files, "positional-delete-files", counter, count, standard,              \
        "", "iceberg.scan.delete_files.positional",                                                \
        "Indexed position delete files, without deletion vectors")                                 \
    ROW(dvs, "dvs", counter, count, standard,                                                      \
        "", "iceberg.scan.dvs", "Indexed deletion vectors")                                        \
    ROW(result_data_records, "result-data-records", counter, count, extra,                         \
        "", "iceberg.scan.result.data_records", "Records in the data files that will be read")     \
    ROW(result_delete_records, "result-delete-records", counter, count, extra,                     \
        "", "iceberg.scan.result.delete_records",                                                  \
        "Delete records to apply on read, once for each data file that they apply to")             \
    ROW(uncompacted_data_files, "uncompacted-data-files", counter, count, extra,                   \
        "", "iceberg.scan.result.uncompacted_data_files",                                          \
        "Data files in the result that the engine holds to be not yet compacted")                  \
    ROW(manifest_read_duration, "manifest-read-duration", timer, undefined, extra,                 \
        "", "iceberg.scan.manifest_read.duration",                                                 \
        "Time spent reading manifests, summed over threads")                                       \
    ROW(manifest_filter_duration, "manifest-filter-duration", timer, undefined, extra,             \
        "", "iceberg.scan.manifest_filter.duration",                                               \
        "Time spent filtering manifests and their entries, summed over threads")

#define ICEMETRICS_COMMIT_METRICS(ROW)                                                             \
    ROW(total_duration, "total-duration", timer, undefined, curated,                               \
        "", "iceberg.commit.duration", "Time spent committing, over all attempts")                 \
    ROW(attempts, "attempts", counter, count, curated,                                             \
        "", "iceberg.commit.attempts", "Tries, the successful one included")                       \
    ROW(added_data_files, "added-data-files", counter, count, curated,                             \
        "added-data-files", "iceberg.commit.data_files.added", "Data files added")                 \
    ROW(removed_data_files, "removed-data-files", counter, count, curated,                         \
        "deleted-data-files", "iceberg.commit.data_files.removed", "Data files removed")           \
    ROW(total_data_files, "total-data-files", gauge, count, standard,                              \
        "total-data-files", "iceberg.commit.data_files.total",                                     \
        "Data files in the table after the commit")                                                \
    ROW(added_delete_files, "added-delete-files", counter, count, standard,                        \
        "added-delete-files", "iceberg.commit.delete_files.added", "Delete files added")           \
    ROW(added_equality_delete_files, "added-equality-delete-files", counter, count, standard,      \
        "added-equality-delete-files", "iceberg.commit.delete_files.equality.added",               \
        "Equality delete files added")                                                             \
    ROW(added_positional_delete_files, "added-positional-delete-files", counter, count, standard,  \
        "added-position-delete-files", "iceberg.commit.delete_files.positional.added",             \
        "Position delete files added")                                                             \
    ROW(added_dvs, "added-dvs", counter, count, standard,                                          \
        "added-dvs", "iceberg.commit.dvs.added", "Deletion vectors added")                         \
    ROW(removed_delete_files, "removed-delete-files", counter, count, standard,                    \
        "removed-delete-files", "iceberg.commit.delete_files.removed", "Delete files removed")     \
    ROW(removed_positional_delete_files, "removed-positional-delete-files", counter, count,        \
        standard, "removed-position-delete-files", "iceberg.commit.delete_files.positional.removed",\
        "Position delete files removed")                                                           \
    ROW(removed_dvs, "removed-dvs", counter, count, standard,                                      \
        "removed-dvs", "iceberg.commit.dvs.removed", "Deletion vectors removed")                   \
    ROW(removed_equality_delete_files, "removed-equality-delete-files", counter, count, standard,  \
        "removed-equality-delete-files", "iceberg.commit.delete_files.equality.removed",           \
        "Equality delete files removed")                                                           \
    ROW(total_delete_files, "total-delete-files", gauge, count, standard,                          \
        "total-delete-files", "iceberg.commit.delete_files.total",                                 \
        "Delete files in the table after the commit")                                              \
    ROW(added_records, "added-records", counter, count, curated,                                   \
        "added-records", "iceberg.commit.records.added", "Records added")                          \
    ROW(removed_records, "removed-records", counter, count, standard,                              \
        "deleted-records", "iceberg.commit.records.removed", "Records in the removed data files")  \
    ROW(total_records, "total-records", gauge, count, standard,                                    \
        "total-records", "iceberg.commit.records.total",                                           \
        "Records in the table's data files after the commit")                                      \
    ROW(added_files_size_bytes, "added-files-size-bytes", counter, bytes, curated,                 \
        "added-files-size", "iceberg.commit.file_size.added_bytes", "Size of the files added")     \
    ROW(removed_files_size_bytes, "removed-files-size-bytes", counter, bytes, standard,            \
        "removed-files-size", "iceberg.commit.file_size.removed_bytes",                            \
        "Size of the files removed")                                                               \
    ROW(total_files_size_bytes, "total-files-size-bytes", gauge, bytes, standard,                  \
        "total-files-size", "iceberg.commit.file_size.total_bytes",                                \
        "Size of the table's files after the commit")                                              \
    ROW(added_positional_deletes, "added-positional-deletes", counter, count, standard,            \
        "added-position-deletes", "iceberg.commit.positional_deletes.added",                       \
        "Position delete records added")                                                           \
    ROW(removed_positional_deletes, "removed-positional-deletes", counter, count, standard,        \
        "removed-position-deletes", "iceberg.commit.positional_deletes.removed",                   \
        "Position delete records removed")                                                         \
    ROW(total_positional_deletes, "total-positional-deletes", gauge, count, standard,              \
        "total-position-deletes", "iceberg.commit.positional_deletes.total",                       \
        "Position delete records in the table after the commit")                                   \
    ROW(added_equality_deletes, "added-equality-deletes", counter, count, standard,                \
        "added-equality-deletes", "iceberg.commit.equality_deletes.added",                         \
        "Equality delete records added")                                                           \
    ROW(removed_equality_deletes, "removed-equality-deletes", counter, count, standard,            \
        "removed-equality-deletes", "iceberg.commit.equality_deletes.removed",                     \
        "Equality delete records removed")                                                         \
    ROW(total_equality_deletes, "total-equality-deletes", gauge, count, standard,                  \
        "total-equality-deletes", "iceberg.commit.equality_deletes.total",                         \
        "Equality delete records in the table after the commit")                                   \
    ROW(manifests_created, "manifests-created", counter, count, standard,                          \
        "manifests-created", "iceberg.commit.manifests.created",                                   \
        "Manifests written by the commit")                                                         \
    ROW(manifests_replaced, "manifests-replaced", counter, count, standard,                        \
        "manifests-replaced", "iceberg.commit.manifests.replaced",                                 \
        "Manifests that the commit replaced")                                                      \
    ROW(manifests_kept, "manifests-kept", counter, count, standard,                                \
        "manifests-kept", "iceberg.commit.manifests.kept", "Manifests carried over unchanged")     \
    ROW(manifest_entries_processed, "manifest-entries-processed", counter, count, standard,        \
        "entries-processed", "iceberg.commit.manifest_entries.processed",                          \
        "Manifest entries that a manifest rewrite went through")
// clang-format on

namespace icemetrics {

#define ICEMETRICS_ENUMERATOR(enumerator, ...) enumerator,
enum class scan_metric : std::uint8_t { ICEMETRICS_SCAN_METRICS(ICEMETRICS_ENUMERATOR) };
enum class commit_metric : std::uint8_t { ICEMETRICS_COMMIT_METRICS(ICEMETRICS_ENUMERATOR) };
#undef ICEMETRICS_ENUMERATOR

/// One of the two enumerations of metrics.
template <class Metric>
concept metric_enum = std::same_as<Metric, scan_metric> || std::same_as<Metric, commit_metric>;

namespace detail {

enum class metric_kind : std::uint8_t {
    counter, ///< What one operation did; sums over operations make sense.
    gauge,   ///< A counter on the wire, but the table's state after a commit; never summed.
    timer,
};

enum class metric_tier : std::uint8_t {
    curated,  ///< Iceberg's, and exported by default.
    standard, ///< Iceberg's.
    extra,    ///< Ours, and reported only when the engine feeds it.
};

struct metric_row {
    std::string_view name;
    metric_kind kind;
    icemetrics::unit unit;
    metric_tier tier;
    std::string_view summary_key;
    std::string_view otel_name;
    std::string_view meaning;
};

template <metric_enum Metric>
struct metric_table;

#define ICEMETRICS_ROW(enumerator, name, kind, of, tier, ...) \
    metric_row{name, metric_kind::kind, unit::of, metric_tier::tier, __VA_ARGS__},

template <>
struct metric_table<scan_metric> {
    static constexpr std::array rows{ICEMETRICS_SCAN_METRICS(ICEMETRICS_ROW)};
};

template <>
struct metric_table<commit_metric> {
    static constexpr std::array rows{ICEMETRICS_COMMIT_METRICS(ICEMETRICS_ROW)};
};

#undef ICEMETRICS_ROW
#undef ICEMETRICS_SCAN_METRICS
#undef ICEMETRICS_COMMIT_METRICS

template <metric_enum Metric>
inline constexpr std::size_t metric_count = metric_table<Metric>::rows.size();

/// Sets of metrics are bits of one word.
using metric_bits = std::uint64_t;
static_assert(metric_count<scan_metric> <= 64 && metric_count<commit_metric> <= 64);

constexpr std::size_t index_of(metric_enum auto metric) noexcept {
    return static_cast<std::size_t>(metric);
}

constexpr metric_bits bit_of(metric_enum auto metric) noexcept {
    return metric_bits{1} << index_of(metric);
}

template <metric_enum Metric>
constexpr const metric_row& row_of(Metric metric) noexcept {
    return metric_table<Metric>::rows[index_of(metric)];
}

constexpr bool is_timer(metric_enum auto metric) noexcept {
    return row_of(metric).kind == metric_kind::timer;
}

} // namespace detail

/// Every enumerator, in wire order.
template <metric_enum Metric>
inline constexpr auto all_metrics = [] {
    std::array<Metric, detail::metric_count<Metric>> all{};
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = static_cast<Metric>(i);
    return all;
}();

[[nodiscard]] constexpr std::string_view wire_name(metric_enum auto metric) noexcept {
    return detail::row_of(metric).name;
}

namespace detail {

template <metric_enum Metric>
constexpr std::optional<Metric> metric_named(std::string_view name) noexcept {
    // Not over `all_metrics`: g++ gives that a unique symbol, which pins a plugin in memory.
    for (std::size_t i = 0; i < metric_count<Metric>; ++i)
        if (metric_table<Metric>::rows[i].name == name) return static_cast<Metric>(i);
    return std::nullopt;
}

} // namespace detail
} // namespace icemetrics
