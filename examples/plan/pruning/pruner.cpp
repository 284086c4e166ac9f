#include "pruning/pruner.hpp"

#include "pruning/bind.hpp"
#include "pruning/evaluators.hpp"
#include "pruning/project.hpp"

namespace plan {
namespace {

/// A filter on an old snapshot has the old types. Values of promoted types compare alike, except
/// that a date which has become a timestamp is read as one.
schema with_promoted_dates(schema names, const table& source) {
    for (column& field : names.columns)
        if (field.type.id == type_id::date) field.type = source.column_with(field.id).type;
    return names;
}

} // namespace

pruner::pruner(const table& source, const schema& names, const im::filter& filter)
    : unfiltered_{filter.op() == im::filter_op::always_true},
      rows_{bind_filter(filter, with_promoted_dates(names, source))} {
    rows_.for_each_predicate([&](const predicate& test) { columns_.insert(test.field); });
    for (const auto& [id, spec] : source.specs) partitions_.emplace(id, project(rows_, spec));
}

bool pruner::keeps(const manifest_file& manifest) const {
    if (manifest.live_files == 0) return false;
    if (!manifest.partitions) return true;
    return partitions_.at(manifest.spec_id).evaluate([&](const predicate& test) {
        return might_match(test, manifest.partitions->at(static_cast<std::size_t>(test.field)));
    });
}

bool pruner::keeps(const content_file& file) const {
    if (unfiltered_) return true; // even a file with no rows, as in Java
    const bool in_partition = partitions_.at(file.spec_id).evaluate([&](const predicate& test) {
        return matches(test, file.partition.at(static_cast<std::size_t>(test.field)));
    });
    if (!in_partition || file.records == 0) return false;
    if (file.records < 0) return true; // imported without being counted, so with no statistics
    return rows_.evaluate([&](const predicate& test) { return might_match(test, file); });
}

} // namespace plan
