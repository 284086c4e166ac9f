#include "options.hpp"

#include "common/command_line.hpp"
#include "support/text.hpp"
#include "table/metadata_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

namespace plan {
namespace {

using common::bad_usage;
using common::refuse_value;

constexpr unsigned most_threads = 1024;

std::vector<std::string> parse_names(std::string_view option, std::string_view text,
                                     char separator) {
    std::vector<std::string> names;
    for (const std::string_view name : split(text, separator))
        if (names.emplace_back(trim(name)).empty())
            refuse_value(option, fmt::format("names separated by \"{}\"", separator), text);
    return names;
}

storage_choice parse_storage(std::string_view text) {
    if (text == "per-thread") return storage_choice::per_thread;
    if (text == "atomic") return storage_choice::atomic;
    if (text == "noop") return storage_choice::noop;
    refuse_value("--storage", "per-thread, atomic or noop", text);
}

void declare_options(common::command_line& line, options& result) {
    line.option("--snapshot", "ID", "scan this snapshot instead of the current one",
                [&](std::string_view text) {
                    result.snapshot_id = parse_integer<std::int64_t>(text);
                    if (!result.snapshot_id) refuse_value("--snapshot", "a 64-bit integer", text);
                });
    line.option("--filter", "JSON",
                R"(an Iceberg expression, such as {"type":"lt","term":"id","value":7})",
                [&](std::string_view text) { result.filter_json = text; });
    line.option("--select", "A,B", "the columns to read (default: all)",
                [&](std::string_view text) { result.select = parse_names("--select", text, ','); });
    line.option("--name", "CATALOG.NS.TABLE",
                "the table's name in the report (default: the folder's)",
                [&](std::string_view text) { result.name = parse_names("--name", text, '.'); });
    line.flag("--commits", result.commits, "print a commit report for each snapshot instead");
    line.option("--threads", "N", "read manifests on N threads (default: one for each core)",
                [&](std::string_view text) {
                    result.threads = parse_integer<unsigned>(text).value_or(0);
                    if (result.threads < 1 || result.threads > most_threads)
                        refuse_value("--threads",
                                     fmt::format("a number from 1 to {}", most_threads), text);
                });
    line.option("--storage", "KIND", "per-thread (default), atomic, or noop for no report",
                [&](std::string_view text) { result.storage = parse_storage(text); });
    line.flag("--json", result.json,
              "print each report as one line of JSON, as a catalog receives it");
    line.flag("--java-hashes", result.java_hashes,
              "mask strings and booleans with Java's hash, which guessing can reverse");
    line.properties(
        "set a catalog property; may be repeated",
        [&](std::string_view key, std::string_view value) { result.properties.set(key, value); });
}

std::string folder_name(const std::filesystem::path& directory) {
    const auto normal = (std::filesystem::absolute(directory) / "").lexically_normal();
    return normal.parent_path().filename().string();
}

} // namespace

std::optional<options> parse_options(std::span<char* const> arguments) {
    options result;
    result.threads = std::max(std::thread::hardware_concurrency(), 1U);
    common::command_line line{"usage: icemetrics-plan TABLE [OPTION]...\n\n"
                              "Plans a scan of an Iceberg table and prints its scan report. TABLE "
                              "is the table's folder,\n"
                              "or one of its metadata files."};
    declare_options(line, result);
    const auto tables = line.parse(arguments);
    if (!tables) return std::nullopt;

    if (tables->size() > 1) throw bad_usage{"there is more than one TABLE"};
    if (tables->empty() || tables->front().empty()) throw bad_usage{"TABLE is missing"};
    result.table = tables->front();
    if (result.commits && (result.filter_json || !result.select.empty()))
        throw bad_usage{"--commits plans no scan, so it takes neither --filter nor --select"};
    if (result.name.empty()) result.name = {folder_name(table_folder_of(result.table))};
    return result;
}

} // namespace plan
