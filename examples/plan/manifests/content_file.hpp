#pragma once

#include "table/value.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace plan {

/// The column of a position delete file that holds the paths of data files.
inline constexpr int deleted_path_column = 2147483546;

/// What a file records about one column. An unknown bound is null.
struct column_stats {
    int column_id = 0;
    std::optional<std::int64_t> values; ///< nulls and NaNs included
    std::optional<std::int64_t> nulls;
    std::optional<std::int64_t> nans;
    value lower;
    value upper;

    [[nodiscard]] bool only_nulls() const { return values && values == nulls; }
    [[nodiscard]] bool only_nans() const { return values && values == nans; }
};

enum class file_content { data, position_deletes, equality_deletes };

/// A data file or a delete file, as a live manifest entry describes it.
struct content_file {
    file_content content = file_content::data;
    std::string path;
    int spec_id = 0;
    std::vector<value> partition;
    std::int64_t sequence_number = 0;
    std::int64_t records = 0;
    std::int64_t size_in_bytes = 0;
    std::vector<int> equality_ids;
    std::string referenced_data_file; ///< the only one that these position deletes apply to, if any
    bool is_deletion_vector = false;
    std::optional<std::int64_t> vector_size; ///< its share of the file that holds it
    std::vector<column_stats> stats;         ///< of the columns that the scan needs

    [[nodiscard]] const column_stats& stats_of(int column_id) const {
        static const column_stats unknown;
        const auto found = std::ranges::find(stats, column_id, &column_stats::column_id);
        return found != stats.end() ? *found : unknown;
    }
};

} // namespace plan
