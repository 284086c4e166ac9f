#pragma once

#include "scan_request.hpp"
#include "table/table.hpp"

#include <filesystem>
#include <string>
#include <vector>

namespace server {

/// A table and the scans to plan on it: the snapshot and filter of each line of a `scans.jsonl` in
/// its folder, or without that file one scan of everything. Throws if either cannot be read.
struct workload {
    explicit workload(const std::filesystem::path& directory);
    workload(const workload&) = delete; // the scans point to the table
    workload& operator=(const workload&) = delete;

    std::string name;
    plan::table table;
    std::vector<plan::scan_request> scans;
};

} // namespace server
