#include "scan_request.hpp"

#include "pruning/bind.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "table/projection.hpp"

#include <icemetrics/json.hpp>

#include <set>

namespace plan {
namespace {

im::filter read_filter(const options& chosen) {
    if (!chosen.filter_json) return {};
    auto parsed = im::parse_filter(*chosen.filter_json);
    if (!parsed) fail("--filter: {}", parsed.error().message());
    return *std::move(parsed);
}

std::vector<std::string> names_to_read(const options& chosen, const expression& rows,
                                       const schema& names) {
    if (chosen.select.empty()) return {"*"};
    std::set<int> filtered;
    rows.for_each_predicate([&](const predicate& test) { filtered.insert(test.field); });
    std::vector<std::string> wanted = chosen.select;
    for (const column& field : names.columns)
        if (filtered.contains(field.id)) wanted.push_back(field.name);
    return wanted;
}

/// Iceberg's own compaction rewrites the files below three quarters of the target size.
std::int64_t compacted_size_of(const table& source) {
    constexpr std::int64_t default_target = 512 << 20;
    const auto property = source.properties.find("write.target-file-size-bytes");
    const std::string_view target =
        property != source.properties.end() ? trim(property->second) : "";
    return parse_integer<std::int64_t>(target).value_or(default_target) / 4 * 3;
}

} // namespace

scan_request make_scan_request(const table& source, const options& chosen) {
    const auto id = chosen.snapshot_id ? chosen.snapshot_id : source.current_snapshot_id;
    const snapshot* version = id ? &source.snapshot_with(*id) : nullptr;
    // Only time travel uses a snapshot's own schema: the current one may be newer than any commit.
    const auto schema_id = chosen.snapshot_id ? version->schema_id : std::nullopt;
    const schema& names = source.schema_with(schema_id.value_or(source.current_schema_id));

    const im::filter filter = read_filter(chosen);
    std::vector<std::int32_t> field_ids;
    std::vector<std::string> field_names;
    for (const column& field :
         projected_columns(names, names_to_read(chosen, bind_filter(filter, names), names))) {
        field_ids.push_back(field.id);
        field_names.push_back(field.name);
    }
    return {.source = &source,
            .version = version,
            .schema_id = names.id,
            .filter = filter,
            .pruning = {source, names, filter},
            .field_ids = std::move(field_ids),
            .field_names = std::move(field_names),
            .compacted_size = compacted_size_of(source),
            .threads = chosen.threads};
}

} // namespace plan
