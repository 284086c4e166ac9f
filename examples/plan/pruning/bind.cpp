#include "pruning/bind.hpp"

#include "pruning/literal.hpp"
#include "support/error.hpp"

#include <algorithm>

namespace plan {
namespace {

using im::filter_op;

filter_op opposite_of(filter_op op) {
    using enum filter_op;
    for (const auto& [one, other] : {std::pair{always_true, always_false},
                                     {is_null, not_null},
                                     {is_nan, not_nan},
                                     {lt, gt_eq},
                                     {gt, lt_eq},
                                     {eq, ne},
                                     {starts_with, not_starts_with},
                                     {in, not_in},
                                     {logical_and, logical_or}})
        if (op == one || op == other) return op == one ? other : one;
    return op;
}

const column& find_column(const im::term& term, const schema& names) {
    if (!term.field_id()) return names.columns[names.position_of(term.column())];
    const auto found = std::ranges::find(names.columns, *term.field_id(), &column::id);
    if (found == names.columns.end())
        fail("there is no column with id {} in schema {}", *term.field_id(), names.id);
    return *found;
}

std::string describe(const im::literal& literal) {
    switch (literal.kind()) {
    case im::literal_kind::boolean: return fmt::to_string(literal.as_boolean());
    case im::literal_kind::integer: return fmt::to_string(literal.as_integer());
    case im::literal_kind::floating: return fmt::format("{:#}", literal.as_floating());
    default: return '"' + literal.as_string() + '"';
    }
}

/// A predicate that has no values yet.
predicate bind_term(filter_op op, const im::term& term, const column& field) {
    if (field.repeated) fail("\"{}\" cannot be filtered: it is inside a list or a map", field.name);
    const transform function =
        term.transform().empty() ? transform{} : parse_transform(term.transform());
    if (!function.accepts(field.type))
        fail("the transform \"{}\" does not apply to the {} column \"{}\"", term.transform(),
             to_string(field.type), field.name);

    const data_type type = function.result_type(field.type);
    const bool tests_nan = op == filter_op::is_nan || op == filter_op::not_nan;
    const bool tests_prefix = op == filter_op::starts_with || op == filter_op::not_starts_with;
    if ((tests_nan && !type.is_floating()) || (tests_prefix && type.id != type_id::string))
        fail("{} does not apply to \"{}\", of type {}",
             tests_nan ? "a test for NaN" : "a test for a prefix", field.name, to_string(type));
    return {.op = op,
            .field = field.id,
            .function = function,
            .column_type = field.type,
            .type = type,
            .values = {}};
}

/// The outcome of comparing any value with literals that all lie outside its type's range.
bool outcome_beyond_range(filter_op op, int side) {
    if (op == filter_op::lt || op == filter_op::lt_eq) return side > 0;
    if (op == filter_op::gt || op == filter_op::gt_eq) return side < 0;
    return op == filter_op::ne || op == filter_op::not_in;
}

/// A required field is null all the same when a struct around it is.
bool is_never_null(const column& field, const schema& names) {
    return field.required && (!field.parent || is_never_null(names.columns[*field.parent], names));
}

void bind_predicate(filter_op op, const im::filter& node, const schema& names, expression& result) {
    const column& field = find_column(node.term(), names);
    predicate test = bind_term(op, node.term(), field);
    int side = 0;
    for (const im::literal& literal : node.values()) {
        auto converted = convert_literal(literal, test.type);
        if (!converted)
            fail("the literal {} is not a value of type {}, as the filter on \"{}\" needs",
                 describe(literal), to_string(test.type), field.name);
        side = out_of_range(*converted, test.type);
        if (side == 0) test.values.push_back(std::move(*converted));
    }

    const bool tests_null = op == filter_op::is_null || op == filter_op::not_null;
    const bool tests_nan = op == filter_op::is_nan || op == filter_op::not_nan;
    if (tests_null && test.function.keeps_order() && is_never_null(field, names))
        result.push(op == filter_op::not_null);
    else if (tests_null && field.type.id == type_id::unknown) // it holds only nulls
        result.push(op == filter_op::is_null);
    else if (!tests_null && !tests_nan && test.values.empty())
        result.push(outcome_beyond_range(op, side));
    else
        result.push(std::move(test));
}

} // namespace

expression bind_filter(const im::filter& filter, const schema& names) {
    expression result;
    bool negated = false;
    im::walk(filter, [&](const im::filter& node, im::walk_step step) {
        switch (const filter_op op = negated ? opposite_of(node.op()) : node.op()) {
        case filter_op::logical_not: negated = !negated; break; // on the way in, and out again
        case filter_op::logical_and:
            if (step == im::walk_step::leave) result.join(expression::connective::both);
            break;
        case filter_op::logical_or:
            if (step == im::walk_step::leave) result.join(expression::connective::either);
            break;
        case filter_op::always_true:
        case filter_op::always_false: result.push(op == filter_op::always_true); break;
        case filter_op::general:
        case filter_op::trusted_json: fail("the filter has a form that is not supported");
        default: bind_predicate(op, node, names, result);
        }
    });
    return result;
}

} // namespace plan
