#pragma once

#include "manifests/content_file.hpp"
#include "table/table.hpp"

#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

namespace plan {

/// Finds the delete files that must be read with a data file. Any thread may ask.
class delete_index {
public:
    /// Takes the delete files of each manifest, and borrows the table.
    delete_index(const table& source, std::vector<std::vector<content_file>> manifests);

    /// Replaces the contents of `found`, so that a caller can reuse its memory.
    void find(const content_file& data, std::vector<const content_file*>& found) const;

    /// The columns whose statistics a data file must come with.
    [[nodiscard]] const std::set<int>& columns() const { return columns_; }

private:
    using group = std::vector<content_file>; // ordered by the newest data that each applies to

    void add(content_file file);
    [[nodiscard]] bool might_apply(const content_file& deletes, const content_file& data) const;

    const table* table_;
    group global_;
    std::map<int, std::map<std::vector<value>, group>> by_spec_and_partition_;
    std::unordered_map<std::string, group> by_data_file_;
    std::unordered_map<std::string, content_file> vectors_; // by data file
    std::set<int> columns_;
};

} // namespace plan
