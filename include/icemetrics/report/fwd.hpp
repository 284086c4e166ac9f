#pragma once

#include <concepts>

namespace icemetrics {

struct scan_report;
struct commit_report;
struct failure_report;
class any_report;

/// A report type of the library's, as opposed to an engine's own.
template <class Report>
concept builtin_report = std::same_as<Report, scan_report> || std::same_as<Report, commit_report> ||
                         std::same_as<Report, failure_report>;

} // namespace icemetrics
