#pragma once

#include <icemetrics/report/filter/filter.hpp>
#include <icemetrics/report/filter/operation.hpp>
#include <icemetrics/wire/detail/reading/field_reader.hpp>
#include <icemetrics/wire/detail/reading/filter_shape.hpp>
#include <icemetrics/wire/detail/reading/general_predicate.hpp>
#include <icemetrics/wire/detail/reading/json_token.hpp>
#include <icemetrics/wire/detail/reading/read_operands.hpp>

#include <optional>
#include <utility>
#include <vector>

namespace icemetrics::detail {

/// The operator that says the same with its operands exchanged, if there is one.
constexpr std::optional<filter_op> mirrored(filter_op op) noexcept {
    switch (op) {
    case filter_op::lt: return filter_op::gt;
    case filter_op::lt_eq: return filter_op::gt_eq;
    case filter_op::gt: return filter_op::lt;
    case filter_op::gt_eq: return filter_op::lt_eq;
    case filter_op::eq:
    case filter_op::ne: return op;
    default: return std::nullopt;
    }
}

/// A constant or a predicate: a term with literals wherever it can be put that way.
inline filter read_leaf(field_reader& in, const json_token& node, filter_shape shape) {
    if (!is_predicate(shape.op)) return filter::constant(shape.op == filter_op::always_true);
    if (const auto op = mirrored(shape.op); op && is_literal_operand(*shape.first))
        shape = {*op, shape.second, shape.first};

    std::optional<term> subject = read_as_term(in, *shape.first);
    if (!subject || (takes_one_value(shape.op) && !is_literal_operand(*shape.second)))
        return general_predicate_reader{in}.read(node);

    std::vector<literal> values;
    if (takes_a_set(shape.op)) values = read_literals(in, *shape.second);
    if (takes_one_value(shape.op)) values.push_back(read_literal(in, *shape.second));
    return *filter::predicate(shape.op, std::move(*subject), std::move(values));
}

inline filter read_filter(field_reader& in, const json_token& root) {
    struct open_connective {
        filter_op op;
        const json_token* unread_right;
        filter left;
    };
    std::vector<open_connective> open;

    for (const json_token* next = &root;;) {
        const filter_shape shape = read_filter_shape(in, *next);
        if (is_connective(shape.op)) {
            open.push_back({shape.op, shape.second, {}});
            next = shape.first;
            continue;
        }
        filter done = read_leaf(in, *next, shape);
        for (; !open.empty() && !open.back().unread_right; open.pop_back()) {
            auto& [op, right, left] = open.back();
            done = op == filter_op::logical_not   ? !std::move(done)
                   : op == filter_op::logical_and ? std::move(left) && std::move(done)
                                                  : std::move(left) || std::move(done);
        }
        if (open.empty() || !in.ok()) return done;
        open.back().left = std::move(done);
        next = std::exchange(open.back().unread_right, nullptr);
    }
}

} // namespace icemetrics::detail
