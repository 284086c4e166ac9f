#pragma once

#include <icemetrics/explain/detail/quantities.hpp>
#include <icemetrics/report/filter/detail/outline.hpp>
#include <icemetrics/report/filter/detail/sql_words.hpp>
#include <icemetrics/report/filter/filter.hpp>
#include <icemetrics/report/filter/walk.hpp>
#include <icemetrics/support/printable.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace icemetrics {
namespace detail {

inline std::string sql_literal(const literal& value) {
    switch (value.kind()) {
    case literal_kind::boolean: return value.as_boolean() ? "true" : "false";
    case literal_kind::integer: return std::to_string(value.as_integer());
    case literal_kind::string: return sql_quoted(value.as_string(), '\'');
    case literal_kind::floating: break;
    }
    const std::string number = fmt::format("{}", value.as_floating());
    return number.find_first_of(".en") == std::string::npos ? number + ".0" : number;
}

/// `a, b, c, ... 97 more`
template <class Items, class Spell>
std::string listed(const Items& items, std::size_t most, Spell spell) {
    std::string text;
    std::size_t shown = 0;
    for (const auto& item : items) {
        if (shown > 0) text += ", ";
        if (shown == most)
            return text + "... " + grouped(static_cast<std::int64_t>(items.size() - most)) +
                   " more";
        text += spell(item);
        ++shown;
    }
    return text;
}

inline void append_sql_leaf(std::string& out, const filter& leaf, std::size_t most_values) {
    if (leaf.op() == filter_op::trusted_json) {
        out += printable_json(std::string{leaf.json()});
    } else if (leaf.op() == filter_op::general) {
        filter_outline::expand(
            general_filter::outline(leaf)->text, [&](std::string_view words) { out += words; },
            [&](std::size_t at) { out += sql_literal(leaf.values()[at]); });
    } else {
        if (is_predicate(leaf.op())) out += sql_term(leaf.term());
        out += sql_operator(leaf.op());
        const std::string values = listed(leaf.values(), most_values, sql_literal);
        out += takes_a_set(leaf.op()) ? '(' + values + ')' : values;
    }
}

/// Stops soon after `most_bytes`.
inline std::string sql_filter(const filter& root, std::size_t most_values, std::size_t most_bytes) {
    std::string out;
    std::vector<filter_op> open;
    // Brackets wherever AND and OR meet, since not every reader knows which binds tighter.
    const auto needs_brackets = [&open](filter_op op) {
        return op == filter_op::logical_not ||
               (!open.empty() && open.back() != op && open.back() != filter_op::logical_not);
    };
    walk(root, [&](const filter& node, walk_step step) {
        if (out.size() > most_bytes) return;
        switch (step) {
        case walk_step::enter:
            if (node.op() == filter_op::logical_not) out += sql_operator(node.op());
            if (needs_brackets(node.op())) out += '(';
            return open.push_back(node.op());
        case walk_step::between: out += sql_operator(node.op()); return;
        case walk_step::leaf: return append_sql_leaf(out, node, most_values);
        case walk_step::leave:
            open.pop_back();
            if (needs_brackets(node.op())) out += ')';
        }
    });
    return out;
}

/// For a glance: long sets and long texts are cut.
inline std::string brief_sql(const filter& root, std::size_t most_bytes) {
    return clipped(sql_filter(root, 5, most_bytes), most_bytes);
}

} // namespace detail

/// The whole filter as SQL-like text on one line: `day(ts) >= 19800 AND region IN ('eu', 'us')`.
[[nodiscard]] inline std::string to_sql(const filter& root) {
    return detail::sql_filter(root, SIZE_MAX, SIZE_MAX);
}

} // namespace icemetrics
