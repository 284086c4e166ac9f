#pragma once

#include <icemetrics/core.hpp>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace plan {

enum class storage_choice { per_thread, atomic, noop };

struct options {
    std::filesystem::path table_directory;
    std::optional<std::int64_t> snapshot_id;
    std::optional<std::string> filter_json;
    std::vector<std::string> select; ///< empty: every column
    std::vector<std::string> name;   ///< split at its dots; never empty
    bool commits = false;
    unsigned threads = 1;
    storage_choice storage = storage_choice::per_thread;
    bool json = false;
    icemetrics::string_map properties;
    bool help = false;
};

struct bad_usage : std::runtime_error {
    using std::runtime_error::runtime_error;
};

inline constexpr std::string_view usage =
    R"(usage: icemetrics-plan TABLE_DIR [OPTION]...

Plans a scan of the Iceberg table in TABLE_DIR and prints its scan report.

  --snapshot ID            scan this snapshot instead of the current one
  --filter JSON            an Iceberg expression, such as {"type":"lt","term":"id","value":7}
  --select A,B             the columns to read (default: all)
  --name CATALOG.NS.TABLE  the table's name in the report (default: the folder's)
  --commits                print a commit report for each snapshot instead
  --threads N              read manifests on N threads (default: one for each core)
  --storage KIND           per-thread (default), atomic, or noop for no report
  --json                   print each report as one line of JSON, as a catalog receives it
  -p KEY=VALUE             set a catalog property; may be repeated
  -h, --help               print this text
)";

/// Takes the arguments after the program's name. Throws `bad_usage`.
options parse_options(std::span<char* const> arguments);

} // namespace plan
