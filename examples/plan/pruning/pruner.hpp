#pragma once

#include "manifests/content_file.hpp"
#include "manifests/manifest_list.hpp"
#include "pruning/expression.hpp"
#include "table/table.hpp"

#include <map>
#include <set>

namespace plan {

/// Decides which manifests and files a filter rules out. Any thread may ask.
class pruner {
public:
    /// Throws if the filter does not fit `names`, the schema that it is written against.
    pruner(const table& source, const schema& names, const im::filter& filter);

    [[nodiscard]] bool keeps(const manifest_file& manifest) const;
    [[nodiscard]] bool keeps(const content_file& file) const;

    /// The columns whose statistics a file must come with.
    [[nodiscard]] const std::set<int>& columns() const { return columns_; }

private:
    bool unfiltered_;
    expression rows_;
    std::set<int> columns_;
    std::map<int, expression> partitions_; // by spec id
};

} // namespace plan
