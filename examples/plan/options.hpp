#pragma once

#include <icemetrics/core.hpp>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace plan {

enum class storage_choice { per_thread, atomic, noop };

struct options {
    std::filesystem::path table; ///< its folder, or one of its metadata files
    std::optional<std::int64_t> snapshot_id;
    std::optional<std::string> filter_json;
    std::vector<std::string> select; ///< empty: every column
    std::vector<std::string> name;   ///< split at its dots; never empty
    bool commits = false;
    unsigned threads = 1;
    storage_choice storage = storage_choice::per_thread;
    bool json = false;
    bool java_hashes = false;
    icemetrics::string_map properties;
};

/// Takes the arguments after the program's name. Empty once it has printed the help. Throws
/// `common::bad_usage`.
std::optional<options> parse_options(std::span<char* const> arguments);

} // namespace plan
