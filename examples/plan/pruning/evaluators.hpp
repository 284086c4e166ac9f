#pragma once

#include "manifests/content_file.hpp"
#include "manifests/manifest_list.hpp"
#include "pruning/expression.hpp"

namespace plan {

/// Whether a partition value passes.
bool matches(const predicate& test, const value& partition_value);

/// False only if no partition of a manifest can pass.
bool might_match(const predicate& test, const partition_summary& summary);

/// False only if no row of a file can pass.
bool might_match(const predicate& test, const content_file& file);

} // namespace plan
