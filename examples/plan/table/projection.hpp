#pragma once

#include "table/schema.hpp"

#include <string>
#include <vector>

namespace plan {

/// The fields that a scan of the named columns reads, by ascending id and as Java reports them:
/// with their parent structs, and without the lists and maps themselves. "*" names every column.
std::vector<column> projected_columns(const schema& source, const std::vector<std::string>& names);

} // namespace plan
