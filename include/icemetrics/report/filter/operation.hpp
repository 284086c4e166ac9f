#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace icemetrics {

/// What a node of a filter is. Where the wire name is a C++ keyword, the enumerator differs.
enum class filter_op : std::uint8_t {
    always_true,
    always_false,
    // Predicates on a term alone
    is_null,
    not_null,
    is_nan,
    not_nan,
    // Predicates on a term and one value
    lt,
    lt_eq,
    gt,
    gt_eq,
    eq,
    ne, ///< `not-eq`
    starts_with,
    not_starts_with,
    // Predicates on a term and a set of values
    in,
    not_in,
    // Connectives
    logical_not,
    logical_and,
    logical_or,
    /// Expression JSON that the engine vouches for; see `filter::from_trusted_json`.
    trusted_json,
    /// A predicate that only the REST specification can express, such as `a < b` or
    /// `lower(name) = 'x'`. It comes from reading JSON, and has values but no term.
    general,
};

namespace detail {

inline constexpr std::array<std::string_view, 21> filter_op_names{"true",
                                                                  "false",
                                                                  "is-null",
                                                                  "not-null",
                                                                  "is-nan",
                                                                  "not-nan",
                                                                  "lt",
                                                                  "lt-eq",
                                                                  "gt",
                                                                  "gt-eq",
                                                                  "eq",
                                                                  "not-eq",
                                                                  "starts-with",
                                                                  "not-starts-with",
                                                                  "in",
                                                                  "not-in",
                                                                  "not",
                                                                  "and",
                                                                  "or",
                                                                  "",
                                                                  ""};

constexpr bool takes_no_value(filter_op op) noexcept {
    return op >= filter_op::is_null && op <= filter_op::not_nan;
}

constexpr bool takes_one_value(filter_op op) noexcept {
    return op >= filter_op::lt && op <= filter_op::not_starts_with;
}

constexpr bool takes_a_set(filter_op op) noexcept {
    return op == filter_op::in || op == filter_op::not_in;
}

constexpr bool is_predicate(filter_op op) noexcept {
    return op >= filter_op::is_null && op <= filter_op::not_in;
}

constexpr bool is_connective(filter_op op) noexcept {
    return op >= filter_op::logical_not && op <= filter_op::logical_or;
}

} // namespace detail

/// Empty for `trusted_json` and `general`.
[[nodiscard]] constexpr std::string_view wire_name(filter_op op) noexcept {
    return detail::filter_op_names[static_cast<std::size_t>(op)];
}

} // namespace icemetrics
