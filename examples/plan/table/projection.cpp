#include "table/projection.hpp"

#include <algorithm>

namespace plan {
namespace {

std::vector<bool> columns_read(const schema& source, const std::vector<std::string>& names) {
    const auto& columns = source.columns;
    std::vector<bool> read(columns.size());
    const auto read_range = [&](std::size_t first, std::size_t end) {
        for (; first < end; ++first) read[first] = true;
    };
    for (const std::string& name : names) {
        if (name == "*") {
            read_range(0, columns.size());
            continue;
        }
        std::size_t at = source.position_of(name);
        read_range(at, columns[at].end);
        for (; columns[at].parent; at = *columns[at].parent) {
            const std::size_t parent = *columns[at].parent;
            read[parent] = true;
            if (columns[parent].type.id != type_id::map) continue;
            // A map is read with whole keys, and keys are not read without their values.
            const std::size_t key = parent + 1;
            read_range(key, columns[at == key ? parent : key].end);
        }
    }
    return read;
}

bool is_reported(const schema& source, const column& field) {
    if (field.parent) {
        const column& parent = source.columns[*field.parent];
        if (parent.type.id != type_id::structure) {
            // An element, key or value is listed only where the element or value is primitive.
            const std::size_t first = *field.parent + 1;
            const std::size_t held =
                parent.type.id == type_id::map ? source.columns[first].end : first;
            return !source.columns[held].type.is_nested();
        }
    }
    return field.type.id != type_id::list && field.type.id != type_id::map;
}

} // namespace

std::vector<column> projected_columns(const schema& source, const std::vector<std::string>& names) {
    const std::vector<bool> read = columns_read(source, names);
    std::vector<column> projected;
    for (std::size_t i = 0; i < read.size(); ++i)
        if (read[i] && is_reported(source, source.columns[i]))
            projected.push_back(source.columns[i]);
    std::ranges::sort(projected, {}, &column::id);
    return projected;
}

} // namespace plan
