#pragma once

#include <icemetrics/report/filter/filter.hpp>
#include <icemetrics/support/result.hpp>
#include <icemetrics/wire/detail/reading/field_reader.hpp>
#include <icemetrics/wire/detail/reading/json_document.hpp>
#include <icemetrics/wire/detail/reading/read_filter.hpp>
#include <icemetrics/wire/detail/reading/read_report.hpp>
#include <icemetrics/wire/detail/reading/read_usual_report.hpp>
#include <icemetrics/wire/parsed_report.hpp>
#include <icemetrics/wire/read_limits.hpp>

#include <string_view>
#include <utility>

namespace icemetrics {

/// Reads one ReportMetricsRequest from any Iceberg client, in UTF-8. Its filter is kept as it
/// came, masked or not. An error names the field, as in `metrics.attempts.unit`, or the position.
///
/// Go's logs and Java's `ScanReportParser` leave `report-type` out. Such a report is an error,
/// unless `assumed_type` gives one: `scan-report` or `commit-report`.
inline result<parsed_report> parse_report(std::string_view json, const read_limits& limits = {},
                                          std::string_view assumed_type = {}) {
    result<parsed_report> report{parsed_report{}}; // the one object returned, filled in place
    if (detail::read_usual_report(json, limits, *report)) return report;
    *report = scan_report{};
    detail::json_document document{json, limits};
    if (auto failure = document.parse()) {
        report = std::move(*failure);
    } else {
        detail::field_reader in{document.root()};
        detail::read_request(in, document.root(), *report, assumed_type);
        if (!in.ok()) report = std::move(in).failure();
    }
    return report;
}

/// Reads one Iceberg expression, in any form that Java or the REST specification allows.
inline result<filter> parse_filter(std::string_view json, const read_limits& limits = {}) {
    detail::json_document document{json, limits};
    if (auto failure = document.parse()) return std::move(*failure);
    detail::field_reader in{document.root(), "filter"};
    filter parsed = detail::read_filter(in, document.root());
    if (!in.ok()) return std::move(in).failure();
    return parsed;
}

/// Reads a report's `metrics` object alone, as `to_json` writes a scan's `so_far()`.
template <metric_enum Metric>
result<metric_map<Metric>> parse_metrics(std::string_view json, const read_limits& limits = {}) {
    detail::json_document document{json, limits};
    if (auto failure = document.parse()) return std::move(*failure);
    detail::field_reader in{document.root(), "metrics"};
    metric_map<Metric> parsed;
    detail::read_metrics(in, document.root(), parsed);
    if (!in.ok()) return std::move(in).failure();
    return parsed;
}

} // namespace icemetrics
