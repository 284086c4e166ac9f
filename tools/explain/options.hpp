#pragma once

#include <icemetrics/core.hpp>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace explain {

inline constexpr std::string_view usage =
    "usage: icemetrics-explain [--json] [--sanitize] [--summary] [FILE]...\n";

inline constexpr std::string_view help = R"(
Explains the Iceberg scan and commit reports in each FILE, or on standard input: JSON Lines,
indented documents, arrays, or a log with reports at the ends of its lines.

  --json      write each report again as one line of wire JSON; with --summary, each table
  --sanitize  mask the literals in filters
  --summary   totals for each table, in place of each report

The exit status is 1 if a record was bad or there was no report, and 2 for bad usage.
)";

struct options {
    bool json = false;
    bool sanitize = false;
    bool summary = false;
    bool help = false;
    std::vector<std::string> files; ///< Never empty; `-` is standard input.
};

icemetrics::result<options> parse_options(std::span<char* const> arguments);

} // namespace explain
