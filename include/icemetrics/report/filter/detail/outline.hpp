#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace icemetrics::detail {

/// A `general` predicate without its literals, which are kept apart so that they can be masked.
struct filter_outline {
    /// Stands for the next literal. Neither JSON nor printable text holds one otherwise.
    static constexpr char gap = '\0';

    std::string json;
    std::string text; ///< For people.

    /// Goes through one of the two: `plain(part)` between the gaps, `fill(n)` at the nth.
    static void expand(std::string_view outline, auto plain, auto fill) {
        for (std::size_t filled = 0;; ++filled) {
            const std::size_t at = outline.find(gap);
            plain(outline.substr(0, at));
            if (at == std::string_view::npos) return;
            fill(filled);
            outline.remove_prefix(at + 1);
        }
    }
};

} // namespace icemetrics::detail
