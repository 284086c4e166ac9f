#include "options.hpp"

#include "support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>
#include <thread>
#include <utility>

namespace plan {
namespace {

constexpr unsigned most_threads = 1024;

[[noreturn]] void refuse_value(std::string_view option, std::string_view wanted,
                               std::string_view given) {
    throw bad_usage{fmt::format("{} takes {}, not \"{}\"", option, wanted, given)};
}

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

void set_option(options& result, std::string_view option,
                const std::function<std::string_view()>& take_value) {
    if (option == "--commits") {
        result.commits = true;
    } else if (option == "--json") {
        result.json = true;
    } else if (option == "--help" || option == "-h") {
        result.help = true;
    } else if (option == "--filter") {
        result.filter_json = take_value();
    } else if (option == "--select") {
        result.select = parse_names(option, take_value(), ',');
    } else if (option == "--name") {
        result.name = parse_names(option, take_value(), '.');
    } else if (option == "--storage") {
        result.storage = parse_storage(take_value());
    } else if (option == "--snapshot") {
        const std::string_view text = take_value();
        result.snapshot_id = parse_integer<std::int64_t>(text);
        if (!result.snapshot_id) refuse_value(option, "a 64-bit integer", text);
    } else if (option == "--threads") {
        const std::string_view text = take_value();
        result.threads = parse_integer<unsigned>(text).value_or(0);
        if (result.threads < 1 || result.threads > most_threads)
            refuse_value(option, fmt::format("a number from 1 to {}", most_threads), text);
    } else if (option == "-p") {
        const std::string_view text = take_value();
        const auto equals = text.find('=');
        // The text is not repeated in the message, since it may be a token.
        if (equals == 0 || equals == text.npos) throw bad_usage{"-p takes KEY=VALUE"};
        result.properties.set(text.substr(0, equals), text.substr(equals + 1));
    } else {
        throw bad_usage{fmt::format("there is no option {}", option)};
    }
}

std::string folder_name(const std::filesystem::path& directory) {
    const auto normal = (std::filesystem::absolute(directory) / "").lexically_normal();
    return normal.parent_path().filename().string();
}

} // namespace

options parse_options(std::span<char* const> arguments) {
    options result;
    result.threads = std::max(std::thread::hardware_concurrency(), 1U);
    std::set<std::string_view> seen;
    for (auto next = arguments.begin(); next != arguments.end();) {
        const std::string_view argument = *next++;
        if (!argument.starts_with('-')) {
            if (!result.table_directory.empty())
                throw bad_usage{"there is more than one TABLE_DIR"};
            result.table_directory = argument;
            continue;
        }
        const std::string_view option = argument.substr(0, argument.find('='));
        bool attached = option != argument; // as in --threads=4
        set_option(result, option, [&]() -> std::string_view {
            if (option != "-p" && !seen.insert(option).second)
                throw bad_usage{fmt::format("{} is given twice", option)};
            if (std::exchange(attached, false)) return argument.substr(option.size() + 1);
            if (next == arguments.end()) throw bad_usage{fmt::format("{} needs a value", option)};
            return *next++;
        });
        if (attached) throw bad_usage{fmt::format("{} takes no value", option)};
    }

    if (result.help) return result;
    if (result.table_directory.empty()) throw bad_usage{"TABLE_DIR is missing"};
    if (result.commits && (result.filter_json || !result.select.empty()))
        throw bad_usage{"--commits plans no scan, so it takes neither --filter nor --select"};
    if (result.name.empty()) result.name = {folder_name(result.table_directory)};
    return result;
}

} // namespace plan
