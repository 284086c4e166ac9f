#include "table/schema.hpp"

#include "support/error.hpp"
#include "support/json.hpp"

#include <algorithm>

namespace plan {
namespace {

std::string dotted(const std::string& parent, const std::string& name) {
    return parent.empty() ? name : parent + '.' + name;
}

class schema_reader {
public:
    std::vector<column> columns;

    void add_fields(const json::value& structure, std::optional<std::size_t> parent) {
        for (const auto& field : json::list(structure, "fields"))
            add(json::integer(field, "id"), json::string(field, "name"),
                json::boolean(field, "required"), field, "type", parent);
    }

private:
    void add(int id, const std::string& name, bool required, const json::value& owner,
             std::string_view type_key, std::optional<std::size_t> parent) {
        const json::value& definition = json::member(owner, type_key);
        const data_type type = parse_type(definition.is_object() ? json::string(definition, "type")
                                                                 : json::string(owner, type_key));
        const column above = parent ? columns[*parent] : column{};
        const bool in_collection = above.type.id == type_id::list || above.type.id == type_id::map;
        const bool unnamed = in_collection && name != "key" && type.id == type_id::structure;
        const std::size_t self = columns.size();
        columns.push_back({
            .id = id,
            .name = dotted(above.name, name),
            .short_name = unnamed ? above.short_name : dotted(above.short_name, name),
            .type = type,
            .required = required,
            .repeated = above.repeated || in_collection,
            .parent = parent,
        });
        if (type.id == type_id::structure) add_fields(definition, self);
        if (type.id == type_id::list) add_part(definition, "element", self);
        if (type.id == type_id::map) {
            add_part(definition, "key", self);
            add_part(definition, "value", self);
        }
        columns[self].end = columns.size();
    }

    void add_part(const json::value& collection, const std::string& part, std::size_t parent) {
        add(json::integer(collection, part + "-id"), part,
            part == "key" || json::boolean(collection, part + "-required"), collection, part,
            parent);
    }
};

} // namespace

std::size_t schema::position_of(std::string_view name) const {
    auto found = std::ranges::find(columns, name, &column::name);
    if (found == columns.end()) found = std::ranges::find(columns, name, &column::short_name);
    if (found == columns.end()) fail("there is no column \"{}\" in schema {}", name, id);
    return static_cast<std::size_t>(found - columns.begin());
}

schema parse_schema(const json::value& document) {
    schema_reader reader;
    reader.add_fields(document, std::nullopt);
    return {json::optional_integer(document, "schema-id").value_or(0), std::move(reader.columns)};
}

} // namespace plan
