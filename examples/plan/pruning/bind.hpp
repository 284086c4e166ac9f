#pragma once

#include "pruning/expression.hpp"
#include "table/schema.hpp"

namespace plan {

/// Resolves a filter's columns, gives its literals their columns' types, and pushes each "not"
/// down into the predicates. Throws for an unknown column or a literal of the wrong type.
expression bind_filter(const im::filter& filter, const schema& names);

} // namespace plan
