#include "options.hpp"

#include "common/command_line.hpp"

#include <charconv>
#include <filesystem>
#include <string_view>
#include <utility>

namespace explain {
namespace {

using common::bad_usage;

constexpr const char* introduction =
    R"(usage: icemetrics-explain [--json] [--sanitize] [--summary] [FILE]...
       icemetrics-explain --digest [--top N] [--json | --html FILE] [FILE]...

Explains the Iceberg scan and commit reports in each FILE, or on standard input: the logs of Spark,
Flink, Trino, Polaris or Go, also from Docker or Kubernetes, or wire JSON; compressed or not.)";

constexpr const char* footer =
    R"(--table, --since and --until work in every mode. A TIME is a date, or as in "2026-12-25 14:00";
like a log's times, it is UTC unless it has an offset.

The exit status is 1 if a record was bad or there was no report, and 2 for bad usage.)";

std::size_t read_top(std::string_view text) {
    std::size_t top = 0;
    const char* last = std::to_address(text.end());
    if (std::from_chars(std::to_address(text.begin()), last, top).ptr != last || top == 0)
        common::refuse_value("--top", "a number from 1", text);
    return top;
}

void time_option(common::command_line& line, const char* name, std::optional<log_time>& time,
                 const char* help) {
    line.option(name, "TIME", help, [name, &time](std::string_view text) {
        time = parse_time(text);
        if (!time)
            common::refuse_value(name, "a time such as 2026-12-25 or 2026-12-25T14:00", text);
    });
}

void check_combination(const options& chosen) {
    if (chosen.digest && chosen.summary)
        throw bad_usage{"--summary and --digest exclude each other"};
    if (chosen.html && chosen.json) throw bad_usage{"--json and --html exclude each other"};
    if (chosen.top && !chosen.digest) throw bad_usage{"--top needs --digest"};
    if (chosen.wanted.until && chosen.wanted.since >= chosen.wanted.until)
        throw bad_usage{"--since must be before --until"};
    std::error_code absent;
    for (const std::string& file : chosen.files)
        if (chosen.html && std::filesystem::equivalent(file, *chosen.html, absent))
            throw bad_usage{"--html would overwrite " + file + ", which is to be read"};
}

} // namespace

std::optional<options> parse_options(std::span<char* const> arguments) {
    options chosen;
    common::command_line line{introduction, footer};
    line.flag("--json", chosen.json,
              "write JSON: each report as on the wire, each table, or the digest");
    line.flag("--sanitize", chosen.sanitize,
              "mask the literals in filters; metadata is left alone");
    line.flag("--summary", chosen.summary, "totals for each table, in place of each report");
    line.flag("--digest", chosen.digest, "what to fix first, in place of each report");
    line.option("--top", "N", "list N problems and filter shapes in the digest",
                [&](std::string_view text) { chosen.top = read_top(text); });
    line.option("--html", "FILE", "write the digest to FILE as one page, with charts",
                [&](std::string_view text) { chosen.html = text; });
    line.option("--table", "PATTERN", "only tables whose whole name matches, as in 'prod.sales.*'",
                [&](std::string_view text) { chosen.wanted.table = text; });
    time_option(line, "--since", chosen.wanted.since, "only reports logged at TIME or later");
    time_option(line, "--until", chosen.wanted.until, "only reports logged before TIME");
    auto files = line.parse(arguments);
    if (!files) return std::nullopt;

    chosen.files = std::move(*files);
    if (chosen.files.empty()) chosen.files.emplace_back("-");
    chosen.digest = chosen.digest || chosen.html;
    check_combination(chosen);
    return chosen;
}

} // namespace explain
