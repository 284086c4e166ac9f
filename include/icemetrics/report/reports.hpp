#pragma once

#include <icemetrics/report/filter/filter.hpp>
#include <icemetrics/report/fwd.hpp>
#include <icemetrics/report/metric_map.hpp>
#include <icemetrics/report/metric_table.hpp>
#include <icemetrics/report/table_identifier.hpp>
#include <icemetrics/support/string_map.hpp>

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// In all three reports `identifier` is null for a table with no catalog and for a report that was
// read. It is off the wire, and so no part of equality.
namespace icemetrics {

/// What planning one scan did.
struct scan_report {
    std::string table_name{};
    std::int64_t snapshot_id = 0;
    icemetrics::filter filter{};
    std::int32_t schema_id = 0;
    std::vector<std::int32_t> projected_field_ids{};
    std::vector<std::string> projected_field_names{};
    metric_map<scan_metric> metrics{};
    string_map metadata{};
    std::shared_ptr<const table_identifier> identifier{};

    friend bool operator==(const scan_report& a, const scan_report& b) {
        return a.table_name == b.table_name && a.snapshot_id == b.snapshot_id &&
               a.filter == b.filter && a.schema_id == b.schema_id &&
               a.projected_field_ids == b.projected_field_ids &&
               a.projected_field_names == b.projected_field_names && a.metrics == b.metrics &&
               a.metadata == b.metadata;
    }
};

/// What one successful commit did.
struct commit_report {
    std::string table_name{};
    std::int64_t snapshot_id = 0;
    std::int64_t sequence_number = 0;
    std::string operation{};
    metric_map<commit_metric> metrics{};
    string_map metadata{};
    std::shared_ptr<const table_identifier> identifier{};

    friend bool operator==(const commit_report& a, const commit_report& b) {
        return a.table_name == b.table_name && a.snapshot_id == b.snapshot_id &&
               a.sequence_number == b.sequence_number && a.operation == b.operation &&
               a.metrics == b.metrics && a.metadata == b.metadata;
    }
};

enum class operation_kind : std::uint8_t { scan, commit };

[[nodiscard]] constexpr std::string_view wire_name(operation_kind kind) noexcept {
    return kind == operation_kind::scan ? "scan" : "commit";
}

/// A scan or commit that the engine gave up on. Iceberg has no such report, so it goes to
/// in-process reporters only, never to a catalog.
struct failure_report {
    std::string table_name{};
    operation_kind kind = operation_kind::scan;
    std::string reason{};
    std::int64_t attempts = 0; ///< A commit's tries so far; 0 for a scan.
    std::chrono::nanoseconds duration{};
    string_map metadata{};
    std::shared_ptr<const table_identifier> identifier{};
    /// How far it got, if the engine described it: at most the one of its `kind`. Their `metadata`
    /// is empty, since it stands above.
    std::optional<scan_report> scan{};
    std::optional<commit_report> commit{};

    friend bool operator==(const failure_report& a, const failure_report& b) {
        return a.table_name == b.table_name && a.kind == b.kind && a.reason == b.reason &&
               a.attempts == b.attempts && a.duration == b.duration && a.metadata == b.metadata &&
               a.scan == b.scan && a.commit == b.commit;
    }
};

} // namespace icemetrics
