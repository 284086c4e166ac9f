#pragma once

#include <icemetrics/report/any_report.hpp>
#include <icemetrics/report/reports.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>

namespace icemetrics::detail {

/// About how much memory a queued copy of the report holds. Of an engine's own type, only the
/// object itself is known.
template <class Report>
std::size_t footprint([[maybe_unused]] const Report& report) noexcept {
    std::size_t bytes = sizeof(Report) + sizeof(any_report);
    if constexpr (builtin_report<Report>) {
        bytes += report.table_name.size();
        for (const auto& entry : report.metadata)
            bytes += sizeof entry + entry.first.size() + entry.second.size();
    }
    if constexpr (std::same_as<Report, scan_report> || std::same_as<Report, commit_report>)
        for (const auto& entry : report.metrics.custom())
            bytes += sizeof entry + entry.first.size();
    if constexpr (std::same_as<Report, scan_report>) {
        bytes += report.filter.footprint();
        bytes += report.projected_field_ids.size() * sizeof(std::int32_t);
        for (const std::string& name : report.projected_field_names)
            bytes += sizeof(std::string) + name.size();
    }
    if constexpr (std::same_as<Report, commit_report>) bytes += report.operation.size();
    if constexpr (std::same_as<Report, failure_report>) {
        bytes += report.reason.size();
        // These lie within the failure report, whose own size is counted already.
        if (report.scan) bytes += footprint(*report.scan) - sizeof(scan_report);
        if (report.commit) bytes += footprint(*report.commit) - sizeof(commit_report);
    }
    return bytes;
}

inline std::size_t footprint(const any_report& report) noexcept {
    if (const auto* scan = report.get<scan_report>()) return footprint(*scan);
    if (const auto* commit = report.get<commit_report>()) return footprint(*commit);
    if (const auto* failure = report.get<failure_report>()) return footprint(*failure);
    return sizeof(scan_report); // its type is hidden, so it counts as a usual report
}

} // namespace icemetrics::detail
