#pragma once

#include "table/type.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Only declared, so that a host without Boost and fmt can include the planner's headers.
namespace boost::json {
class value;
} // namespace boost::json

namespace plan {

/// A field at any depth, a list's element, or a map's key or value.
struct column {
    int id = 0;
    std::string name;       ///< in full: "stops.element.city"
    std::string short_name; ///< without the step into a collection's struct: "stops.city"
    data_type type;
    bool required = false;
    bool repeated = false;             ///< lies inside a list or a map
    std::optional<std::size_t> parent; ///< its position in the schema
    std::size_t end = 0;               ///< the position after its last descendant
};

struct schema {
    int id = 0;
    std::vector<column> columns; ///< depth first, so a map's key directly follows the map

    /// Throws if there is no such column.
    [[nodiscard]] std::size_t position_of(std::string_view name) const;
};

schema parse_schema(const boost::json::value& document);

} // namespace plan
