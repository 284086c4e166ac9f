#pragma once

#include "table/schema.hpp"
#include "table/transform.hpp"

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace plan {

struct partition_field {
    int source_id = 0;
    transform function;
    data_type type; ///< of the partition value
};

struct partition_spec {
    std::vector<partition_field> fields;

    /// Also when every field has been dropped, which format version 1 does by making it void.
    [[nodiscard]] bool is_unpartitioned() const;
};

struct snapshot {
    std::int64_t id = 0;
    std::int64_t sequence_number = 0;
    std::optional<int> schema_id;
    std::map<std::string, std::string> summary;
    std::string operation; ///< "unknown" if there is no summary, as format version 1 allows
    std::optional<std::string> manifest_list;
    std::vector<std::string> manifests; ///< what early writers stored instead of a manifest list
};

/// What a table's metadata file says. The look-ups throw when there is no such thing.
struct table {
    std::filesystem::path directory;
    std::filesystem::path metadata_folder;
    std::string location;
    std::map<std::string, std::string> properties;
    std::map<int, schema> schemas;
    int current_schema_id = 0;
    std::map<int, column> columns; ///< every column there ever was, as it was last defined
    std::map<int, partition_spec> specs;
    std::vector<snapshot> snapshots;
    std::optional<std::int64_t> current_snapshot_id;

    [[nodiscard]] const schema& schema_with(int id) const;
    [[nodiscard]] const column& column_with(int id) const;
    [[nodiscard]] const partition_spec& spec_with(int id) const;
    [[nodiscard]] const snapshot& snapshot_with(std::int64_t id) const;

    /// Where a file that the metadata names lies on this machine.
    [[nodiscard]] std::filesystem::path local_path(std::string_view uri) const;
};

/// Reads a table of format version 1 to 3, from its folder or from one of its metadata files.
table load_table(const std::filesystem::path& path);

} // namespace plan
