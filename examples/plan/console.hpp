#pragma once

#include <icemetrics/core.hpp>

#include <string_view>

namespace plan {

/// Prints reports on standard output: explained, or as one line of JSON each.
struct console_reporter {
    bool json = false;

    void report(const icemetrics::scan_report& scan) const;
    void report(const icemetrics::commit_report& commit) const;
};

/// Prints one line on standard error. It may quote a table or a user, so control characters are
/// escaped.
void print_notice(std::string_view message);

} // namespace plan
