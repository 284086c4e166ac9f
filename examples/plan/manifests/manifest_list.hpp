#pragma once

#include "table/table.hpp"
#include "table/value.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace plan {

/// The values of one partition field over a manifest. The bounds leave out nulls and NaNs, and
/// are null when there is nothing else.
struct partition_summary {
    bool contains_null = true;
    std::optional<bool> contains_nan;
    value lower;
    value upper;
};

/// A row of a manifest list. Format version 1 may leave out whatever is optional here.
struct manifest_file {
    std::string path;
    bool holds_deletes = false;
    std::optional<std::int64_t> length;
    int spec_id = 0;
    std::int64_t sequence_number = 0;
    std::optional<std::int64_t> live_files; ///< added and existing
    std::int64_t deleted_files = 0;
    std::optional<std::vector<partition_summary>> partitions;
};

struct manifest_list {
    std::vector<manifest_file> data;
    std::vector<manifest_file> deletes;
};

manifest_list read_manifest_list(const table& source, const snapshot& version);

} // namespace plan
