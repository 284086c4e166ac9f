#pragma once

#include "table/type.hpp"

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>

namespace plan {

/// Wide enough for a decimal of 38 digits.
__extension__ using integer = __int128;

inline constexpr integer micros_per_day = 86'400'000'000;

/// A float or double in Iceberg's order: -0 before 0, and one NaN after everything else.
struct real {
    double number = 0;

    std::strong_ordering operator<=>(const real& other) const;
    bool operator==(const real& other) const { return std::is_eq(*this <=> other); }
};

/// Held as its two halves, which Java compares as signed numbers.
struct uuid {
    std::int64_t high = 0;
    std::int64_t low = 0;

    auto operator<=>(const uuid&) const = default;
};

/// A literal, a partition value or a bound. Values of one type compare in Iceberg's order, null
/// (the default) first. Booleans, dates, times and unscaled decimals are integers; strings, fixed
/// and binary are their bytes.
using value = std::variant<std::monostate, integer, real, uuid, std::string>;

inline bool is_null(const value& v) {
    return std::holds_alternative<std::monostate>(v);
}

bool is_nan(const value& v);

/// Reads Iceberg's single-value binary form, in which bounds are stored.
value decode_value(const data_type& type, std::string_view bytes);

} // namespace plan
