#pragma once

#include <icemetrics/report/reports.hpp>
#include <icemetrics/support/string_map.hpp>
#include <icemetrics/wire/detail/reading/field_reader.hpp>
#include <icemetrics/wire/detail/reading/json_token.hpp>
#include <icemetrics/wire/detail/reading/read_filter.hpp>
#include <icemetrics/wire/detail/reading/read_metrics.hpp>
#include <icemetrics/wire/parsed_report.hpp>

#include <chrono>
#include <string>
#include <string_view>
#include <variant>

namespace icemetrics::detail {

inline void read_metadata(field_reader& in, const json_token& body, string_map& metadata) {
    if (const json_token* entries = body.find("metadata"))
        for (const json_token& entry : in.object(*entries))
            metadata.set(entry.key, in.string(entry));
}

inline void read_members(field_reader& in, const json_token& body, scan_report& report) {
    report.snapshot_id = in.int64(in.required(body, "snapshot-id"));
    report.filter = read_filter(in, in.required(body, "filter"));
    report.schema_id = in.int32(in.required(body, "schema-id"));

    const json_token& ids = in.array(in.required(body, "projected-field-ids"));
    report.projected_field_ids.reserve(ids.size);
    for (const json_token& id : ids) report.projected_field_ids.push_back(in.int32(id));

    const json_token& names = in.array(in.required(body, "projected-field-names"));
    report.projected_field_names.reserve(names.size);
    for (const json_token& name : names) report.projected_field_names.emplace_back(in.string(name));

    read_metrics(in, in.required(body, "metrics"), report.metrics);
}

inline void read_members(field_reader& in, const json_token& body, commit_report& report) {
    report.snapshot_id = in.int64(in.required(body, "snapshot-id"));
    report.sequence_number = in.int64(in.required(body, "sequence-number"));
    report.operation = in.string(in.required(body, "operation"));
    read_metrics(in, in.required(body, "metrics"), report.metrics);
}

inline void read_members(field_reader& in, const json_token& body, failure_report& report) {
    const json_token& kind = in.required(body, "kind");
    if (spells(in.string(kind), wire_name(operation_kind::commit)))
        report.kind = operation_kind::commit;
    else if (!spells(in.string(kind), wire_name(operation_kind::scan)))
        in.fail_as_unknown(kind, "kind of operation");
    report.reason = in.string(in.required(body, "reason"));
    report.attempts = in.int64(in.required(body, "attempts"));
    report.duration = std::chrono::nanoseconds{in.int64(in.required(body, "duration-nanoseconds"))};
    if (!body.find("metrics")) return;
    if (report.kind == operation_kind::scan)
        read_members(in, body, report.scan.emplace(scan_report{report.table_name}));
    else
        read_members(in, body, report.commit.emplace(commit_report{report.table_name}));
}

template <builtin_report Report>
void read_body(field_reader& in, const json_token& body, Report& report) {
    report.table_name = in.string(in.required(body, "table-name"));
    read_members(in, body, report);
    read_metadata(in, body, report.metadata);
}

/// `report` must be as it was default-constructed.
inline void read_request(field_reader& in, const json_token& request, parsed_report& report,
                         std::string_view assumed_type = {}) {
    if (!request.is(json_kind::object)) return in.fail_as_not(request, "a JSON object");
    const bool assume = !assumed_type.empty() && !request.find("report-type");
    const std::string_view type =
        assume ? assumed_type : in.string(in.required(request, "report-type"));
    if (spells(type, "scan-report"))
        read_body(in, request, *std::get_if<scan_report>(&report));
    else if (spells(type, "commit-report"))
        read_body(in, request, report.emplace<commit_report>());
    else if (spells(type, "failure-report"))
        read_body(in, request, report.emplace<failure_report>());
    else
        report = unknown_report{std::string{type}};
}

} // namespace icemetrics::detail
