#include "table/type.hpp"

#include "support/error.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>

namespace plan {
namespace {

// In the order of type_id.
constexpr std::array<std::string_view, 23> type_names{
    "boolean",  "int",       "long",      "float",       "double",       "decimal",
    "date",     "time",      "timestamp", "timestamptz", "timestamp_ns", "timestamptz_ns",
    "string",   "uuid",      "fixed",     "binary",      "unknown",      "variant",
    "geometry", "geography", "struct",    "list",        "map"};

} // namespace

data_type parse_type(std::string_view name) {
    if (between(name, "geometry(", ")")) return {.id = type_id::geometry};
    if (between(name, "geography(", ")")) return {.id = type_id::geography};
    if (const auto inside = between(name, "decimal(", ")")) {
        const auto parts = split(*inside, ',');
        const auto precision = parse_integer<int>(trim(parts.front()));
        const auto scale = parse_integer<int>(trim(parts.back()));
        if (parts.size() == 2 && precision && scale && *precision <= 38 && *scale >= 0)
            return {.id = type_id::decimal, .length = *precision, .scale = *scale};
    } else if (const auto size = between(name, "fixed[", "]")) {
        if (const auto length = parse_integer<int>(trim(*size)))
            return {.id = type_id::fixed, .length = *length};
    } else if (const auto found = std::ranges::find(type_names, name); found != type_names.end()) {
        const auto id = static_cast<type_id>(found - type_names.begin());
        if (id != type_id::decimal && id != type_id::fixed) return {.id = id};
    }
    fail("the type \"{}\" is not supported", name);
}

std::string to_string(const data_type& type) {
    if (type.id == type_id::decimal) return fmt::format("decimal({}, {})", type.length, type.scale);
    if (type.id == type_id::fixed) return fmt::format("fixed[{}]", type.length);
    return std::string{type_names.at(static_cast<std::size_t>(type.id))};
}

} // namespace plan
