#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace icemetrics {

/// A table's address. It travels beside a report's `table_name` and never on the wire: names may
/// hold dots, so that label cannot be split back into the parts that a catalog's URL needs.
struct table_identifier {
    std::string catalog{};
    std::vector<std::string> namespace_levels{};
    std::string name{};

    /// The parts joined by dots, as Java labels a table. An empty catalog name is left out.
    [[nodiscard]] std::string label() const {
        std::size_t at = catalog.empty() ? 0 : catalog.size() + 1;
        std::size_t size = at + name.size();
        for (const std::string& level : namespace_levels) size += level.size() + 1;
        std::string joined(size, '.');
        catalog.copy(joined.data(), size);
        for (const std::string& level : namespace_levels) at += level.copy(&joined[at], size) + 1;
        name.copy(&joined[at], size);
        return joined;
    }

    friend bool operator==(const table_identifier&, const table_identifier&) = default;
};

} // namespace icemetrics
