#include "options.hpp"

#include "common/command_line.hpp"

#include <utility>

namespace explain {

std::optional<options> parse_options(std::span<char* const> arguments) {
    options chosen;
    common::command_line line{
        "usage: icemetrics-explain [--json] [--sanitize] [--summary] [FILE]...\n\n"
        "Explains the Iceberg scan and commit reports in each FILE, or on standard input.",
        "The exit status is 1 if a record was bad or there was no report, and 2 for bad usage."};
    line.flag("--json", chosen.json, "write each report again as one line of wire JSON");
    line.flag("--sanitize", chosen.sanitize,
              "mask the literals in filters; metadata is left alone");
    line.flag("--summary", chosen.summary, "totals for each table, in place of each report");
    auto files = line.parse(arguments);
    if (!files) return std::nullopt;
    chosen.files = std::move(*files);
    if (chosen.files.empty()) chosen.files.emplace_back("-");
    return chosen;
}

} // namespace explain
