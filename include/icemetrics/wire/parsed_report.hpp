#pragma once

#include <icemetrics/report/reports.hpp>

#include <string>
#include <variant>

namespace icemetrics {

/// A request whose `report-type` is none that this version knows. Its body is not read.
struct unknown_report {
    std::string type{};

    friend bool operator==(const unknown_report&, const unknown_report&) = default;
};

/// Whichever report a request held.
using parsed_report = std::variant<scan_report, commit_report, failure_report, unknown_report>;

} // namespace icemetrics
