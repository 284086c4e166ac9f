#pragma once

#include <icemetrics/report/filter/operation.hpp>
#include <icemetrics/wire/detail/reading/field_reader.hpp>
#include <icemetrics/wire/detail/reading/json_token.hpp>
#include <icemetrics/wire/detail/reading/read_operands.hpp>

#include <string>
#include <string_view>

namespace icemetrics::detail {

/// One node of a filter: its operator, and where its operands are in whichever form it has.
struct filter_shape {
    filter_op op = filter_op::always_true;
    const json_token* first = nullptr;  ///< `term`, `left` or `child`
    const json_token* second = nullptr; ///< `value`, `values` or `right`
};

inline filter_shape read_predicate_shape(field_reader& in, const json_token& node, filter_op op) {
    const auto either = [&](std::string_view java_name, std::string_view spec_name) {
        const json_token* operand = node.find(spec_name);
        return operand && !node.find(java_name) ? operand : &in.required(node, java_name);
    };
    const auto forbid = [&](std::string_view name) {
        if (const json_token* member = node.find(name))
            in.fail(*member, "does not belong in " + std::string{wire_name(op)});
    };
    filter_shape shape{op, either("term", takes_one_value(op) ? "left" : "child")};
    if (takes_one_value(op)) shape.second = either("value", "right");
    if (takes_a_set(op)) shape.second = &in.required(node, "values");
    if (!takes_one_value(op)) forbid("value");
    if (!takes_a_set(op)) forbid("values");
    return shape;
}

/// After a failure the shape is a constant's.
inline filter_shape read_filter_shape(field_reader& in, const json_token& node) {
    const json_token& constant = has_type(node, "literal") ? in.required(node, "value") : node;
    if (constant.is(json_kind::boolean))
        return {constant.integer != 0 ? filter_op::always_true : filter_op::always_false};
    if (!constant.is(json_kind::object) || &constant != &node) {
        in.fail_as_not(constant, &constant == &node ? "an object or a boolean" : "a boolean");
        return {};
    }

    const json_token& type = in.required(node, "type");
    const auto op = spelled<filter_op>(in.string(type), filter_op_names);
    if (!op) {
        in.fail_as_unknown(type, "operator");
        return {};
    }
    filter_shape shape{*op};
    if (is_predicate(*op))
        shape = read_predicate_shape(in, node, *op);
    else if (*op == filter_op::logical_not)
        shape = {*op, &in.required(node, "child")};
    else if (is_connective(*op))
        shape = {*op, &in.required(node, "left"), &in.required(node, "right")};
    return in.ok() ? shape : filter_shape{};
}

} // namespace icemetrics::detail
