#include "support/error.hpp"
#include "support/files.hpp"
#include "support/json.hpp"
#include "table/metadata_file.hpp"
#include "table/table.hpp"

namespace plan {
namespace {

std::map<std::string, std::string> read_strings(const json::value& owner, std::string_view key) {
    std::map<std::string, std::string> strings;
    const json::value* object = json::find(owner, key);
    if (object == nullptr) return strings;
    if (!object->is_object()) fail("\"{}\" is not an object", key);
    for (const auto& member : object->get_object())
        strings.emplace(std::string{member.key()}, json::string(*object, member.key()));
    return strings;
}

void read_schemas(const json::value& metadata, table& result) {
    const auto add = [&](const json::value& document) {
        schema parsed = parse_schema(document);
        const int id = parsed.id;
        result.schemas.emplace(id, std::move(parsed));
        return id;
    };
    if (json::find(metadata, "schemas") != nullptr) {
        for (const auto& document : json::list(metadata, "schemas")) add(document);
        result.current_schema_id = json::integer(metadata, "current-schema-id");
    } else {
        result.current_schema_id = add(json::member(metadata, "schema"));
    }

    const auto define = [&](const schema& version) {
        for (const column& field : version.columns) result.columns[field.id] = field;
    };
    for (const auto& [id, version] : result.schemas) define(version);
    define(result.schema_with(result.current_schema_id));
}

/// -1, which is no column's, for a transform of several columns: none of those is known.
int source_id_of(const json::value& field) {
    if (json::find(field, "source-ids") == nullptr) return json::integer(field, "source-id");
    const json::array& ids = json::list(field, "source-ids");
    return ids.size() == 1
               ? json::integer(boost::json::object{{"source-ids", ids[0]}}, "source-ids")
               : -1;
}

partition_spec read_spec(const json::array& fields, const table& owner) {
    partition_spec spec;
    for (const auto& field : fields) {
        const int source_id = source_id_of(field);
        const std::string name = json::string(field, "transform");
        const transform function = parse_transform(name);
        // Once a dropped column's schemas have expired, no filter can name it and any type will do.
        const auto source = owner.columns.find(source_id);
        if (source == owner.columns.end()) {
            spec.fields.push_back({source_id, function, {.id = type_id::binary}});
            continue;
        }
        const data_type& type = source->second.type;
        if (function.id != transform_id::unknown && !function.accepts(type))
            fail("a column of type {} cannot be partitioned by {}", to_string(type), name);
        spec.fields.push_back({source_id, function, function.result_type(type)});
    }
    return spec;
}

void read_specs(const json::value& metadata, table& result) {
    if (json::find(metadata, "partition-specs") == nullptr) {
        result.specs[0] = read_spec(json::list(metadata, "partition-spec"), result);
        return;
    }
    for (const auto& spec : json::list(metadata, "partition-specs"))
        result.specs[json::integer(spec, "spec-id")] =
            read_spec(json::list(spec, "fields"), result);
}

snapshot read_snapshot(const json::value& document) {
    snapshot result;
    result.id = json::integer<std::int64_t>(document, "snapshot-id");
    result.sequence_number =
        json::optional_integer<std::int64_t>(document, "sequence-number").value_or(0);
    result.schema_id = json::optional_integer(document, "schema-id");
    result.summary = read_strings(document, "summary");
    const auto operation = result.summary.find("operation");
    result.operation = operation != result.summary.end() ? operation->second : "unknown";
    if (json::find(document, "manifest-list") != nullptr ||
        json::find(document, "manifests") == nullptr) {
        result.manifest_list = json::string(document, "manifest-list");
        return result;
    }
    for (const auto& manifest : json::list(document, "manifests")) {
        if (!manifest.is_string()) fail("\"manifests\" is not an array of strings");
        result.manifests.emplace_back(manifest.get_string());
    }
    return result;
}

table read_table(const json::value& metadata) {
    const int version = json::integer(metadata, "format-version");
    if (version < 1 || version > 3)
        fail("format version {} is not supported, only 1 to 3", version);

    table result;
    result.location = json::string(metadata, "location");
    result.properties = read_strings(metadata, "properties");
    read_schemas(metadata, result);
    read_specs(metadata, result);
    if (json::find(metadata, "snapshots") != nullptr)
        for (const auto& document : json::list(metadata, "snapshots"))
            result.snapshots.push_back(read_snapshot(document));
    const auto current = json::optional_integer<std::int64_t>(metadata, "current-snapshot-id");
    if (current != -1) result.current_snapshot_id = current;
    return result;
}

} // namespace

table load_table(const std::filesystem::path& path) {
    const std::filesystem::path file = find_metadata_file(path);
    try {
        table result = read_table(json::parse(read_text_file(file)));
        result.directory = table_folder_of(path);
        result.metadata_folder = file.parent_path();
        return result;
    } catch (const bad_input& error) {
        fail("{}: {}", file.string(), error.what());
    }
}

} // namespace plan
