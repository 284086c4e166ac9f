#pragma once

#include "manifests/content_file.hpp"
#include "manifests/manifest_list.hpp"
#include "table/table.hpp"

#include <set>
#include <vector>

namespace plan {

/// The files that a manifest adds or keeps, with the statistics of `columns`. A delete file also
/// gets those that say which data files it applies to.
std::vector<content_file> read_manifest(const table& source, const manifest_file& manifest,
                                        const std::set<int>& columns);

} // namespace plan
