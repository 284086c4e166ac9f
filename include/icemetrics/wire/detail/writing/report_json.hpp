#pragma once

#include <icemetrics/report/reports.hpp>
#include <icemetrics/wire/detail/writing/filter_json.hpp>
#include <icemetrics/wire/detail/writing/json_writer.hpp>
#include <icemetrics/wire/detail/writing/metrics_json.hpp>

#include <concepts>
#include <cstdint>
#include <string>

// Templates, so that a file that writes no report does not compile them.
namespace icemetrics::detail {

/// Ends a report. Java leaves empty metadata out.
inline void write_metadata_and_end(json_writer& out, const string_map& metadata) {
    if (metadata.empty()) return out.raw("}");
    out.raw(R"(,"metadata":{)");
    for (const auto& entry : metadata) {
        if (&entry != &*metadata.begin()) out.raw(",");
        out.string(entry.first);
        out.raw(":");
        out.string(entry.second);
    }
    out.raw("}}");
}

/// All between the table's name and the metadata.
void write_members(json_writer& out, const std::same_as<scan_report> auto& report) {
    out.raw(R"(,"snapshot-id":)");
    out.integer(report.snapshot_id);
    out.raw(R"(,"filter":)");
    write_json(out, report.filter);
    out.raw(R"(,"schema-id":)");
    out.integer(report.schema_id);
    out.raw(R"(,"projected-field-ids":)");
    write_array(out, report.projected_field_ids, [&](std::int32_t id) { out.integer(id); });
    out.raw(R"(,"projected-field-names":)");
    write_array(out, report.projected_field_names, [&](const std::string& n) { out.string(n); });
    out.raw(R"(,"metrics":)");
    write_json(out, report.metrics);
}

void write_members(json_writer& out, const std::same_as<commit_report> auto& report) {
    out.raw(R"(,"snapshot-id":)");
    out.integer(report.snapshot_id);
    out.raw(R"(,"sequence-number":)");
    out.integer(report.sequence_number);
    out.raw(R"(,"operation":)");
    out.string(report.operation);
    out.raw(R"(,"metrics":)");
    write_json(out, report.metrics);
}

void write_members(json_writer& out, const std::same_as<failure_report> auto& report) {
    out.raw(R"(,"kind":)");
    out.string(wire_name(report.kind));
    out.raw(R"(,"reason":)");
    out.string(report.reason);
    out.raw(R"(,"attempts":)");
    out.integer(report.attempts);
    out.raw(R"(,"duration-nanoseconds":)");
    out.integer(report.duration.count());
    if (report.kind == operation_kind::scan && report.scan) write_members(out, *report.scan);
    if (report.kind == operation_kind::commit && report.commit) write_members(out, *report.commit);
}

template <builtin_report Report>
void write_json(json_writer& out, const Report& report) {
    if constexpr (std::same_as<Report, scan_report>)
        out.raw(R"({"report-type":"scan-report","table-name":)");
    else if constexpr (std::same_as<Report, commit_report>)
        out.raw(R"({"report-type":"commit-report","table-name":)");
    else
        out.raw(R"({"report-type":"failure-report","table-name":)");
    out.string(report.table_name);
    write_members(out, report);
    write_metadata_and_end(out, report.metadata);
}

} // namespace icemetrics::detail
