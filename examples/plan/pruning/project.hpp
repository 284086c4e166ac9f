#pragma once

#include "pruning/expression.hpp"
#include "table/table.hpp"

namespace plan {

/// A filter on partition values that keeps every partition in which a row might pass `rows`:
/// Iceberg's inclusive projection.
expression project(const expression& rows, const partition_spec& spec);

} // namespace plan
