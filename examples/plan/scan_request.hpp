#pragma once

#include "options.hpp"
#include "pruning/pruner.hpp"
#include "table/table.hpp"

#include <icemetrics/core.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace plan {

/// What to scan, checked against the table, which it borrows.
struct scan_request {
    const table* source;
    const snapshot* version; ///< null if the table has no snapshot yet
    int schema_id;
    im::filter filter;
    pruner pruning;
    std::vector<std::int32_t> field_ids; ///< of the selected columns and those of the filter
    std::vector<std::string> field_names;
    std::int64_t compacted_size; ///< a smaller data file is worth compacting
    unsigned threads;
};

scan_request make_scan_request(const table& source, const options& chosen);

} // namespace plan
