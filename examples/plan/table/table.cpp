#include "table/table.hpp"

#include "support/error.hpp"

#include <algorithm>

namespace plan {
namespace {

template <class Item>
const Item& item_with(const std::map<int, Item>& items, std::string_view kind, int id) {
    const auto found = items.find(id);
    if (found == items.end()) fail("the table has no {} with id {}", kind, id);
    return found->second;
}

} // namespace

bool partition_spec::is_unpartitioned() const {
    return std::ranges::all_of(fields, [](const partition_field& field) {
        return field.function.id == transform_id::none;
    });
}

const schema& table::schema_with(int id) const {
    return item_with(schemas, "schema", id);
}

const column& table::column_with(int id) const {
    return item_with(columns, "column", id);
}

const partition_spec& table::spec_with(int id) const {
    return item_with(specs, "partition spec", id);
}

const snapshot& table::snapshot_with(std::int64_t id) const {
    const auto found = std::ranges::find(snapshots, id, &snapshot::id);
    if (found == snapshots.end()) fail("the table has no snapshot with id {}", id);
    return *found;
}

std::filesystem::path table::local_path(std::string_view uri) const {
    if (uri.starts_with(location)) {
        const auto inside = std::filesystem::path{uri.substr(location.size())}.relative_path();
        const bool escapes =
            std::ranges::any_of(inside, [](const auto& step) { return step == ".."; });
        if (!escapes && std::filesystem::exists(directory / inside)) return directory / inside;
    }
    // The table was moved, or this file was written under another scheme or folder.
    std::filesystem::path beside = metadata_folder / std::filesystem::path{uri}.filename();
    const std::filesystem::path as_named{uri.starts_with("file:") ? uri.substr(5) : uri};
    std::error_code unreadable;
    const bool is_elsewhere = as_named.is_absolute() &&
                              !std::filesystem::exists(beside, unreadable) &&
                              std::filesystem::exists(as_named, unreadable);
    return is_elsewhere ? as_named : beside;
}

} // namespace plan
