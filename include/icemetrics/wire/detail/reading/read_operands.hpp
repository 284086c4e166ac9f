#pragma once

#include <icemetrics/report/filter/literal.hpp>
#include <icemetrics/report/filter/term.hpp>
#include <icemetrics/wire/detail/reading/exact_double.hpp>
#include <icemetrics/wire/detail/reading/field_reader.hpp>
#include <icemetrics/wire/detail/reading/json_token.hpp>

#include <cmath>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

// What a predicate compares: literals, Java's terms, and the specification's value expressions.
namespace icemetrics::detail {

inline bool has_type(const json_token& node, std::string_view wanted) noexcept {
    const json_token* type = node.find("type");
    return type && type->is(json_kind::string) && spells(type->text(), wanted);
}

inline bool is_literal(const json_token& node) noexcept {
    return !node.is(json_kind::object) || has_type(node, "literal");
}

/// Java's `value` is always a literal; the specification's `right` may be any expression.
inline bool is_literal_operand(const json_token& operand) noexcept {
    return operand.key == "value" || (operand.key != "term" && is_literal(operand));
}

/// Bare, or in a `literal` object. Its `data-type` is dropped, as Java drops it.
inline const json_token& literal_value(field_reader& in, const json_token& node) {
    return has_type(node, "literal") ? in.required(node, "value") : node;
}

inline bool is_scalar(const json_token& value) noexcept {
    return !value.is(json_kind::null) && !value.is_container();
}

inline literal read_literal(field_reader& in, const json_token& node) {
    const json_token& value = literal_value(in, node);
    switch (value.kind) {
    case json_kind::boolean: return value.integer != 0;
    case json_kind::integer: return value.integer;
    case json_kind::string: return value.text();
    case json_kind::number: break;
    default: in.fail_as_not(value, "a string, a number or a boolean"); return 0;
    }
    // A double would change the digits of so long an integer.
    if (value.text().find_first_of(".eE") == std::string_view::npos) return in.int64(value);
    const double number = exact_double(value.text());
    if (std::isinf(number)) in.fail(value, "is too large for a double");
    return number;
}

/// An array, bare or in a `literals` object.
inline std::vector<literal> read_literals(field_reader& in, const json_token& node) {
    const json_token& array =
        in.array(has_type(node, "literals") ? in.required(node, "values") : node);
    std::vector<literal> values;
    values.reserve(array.size);
    for (const json_token& value : array) values.push_back(read_literal(in, value));
    return values;
}

/// A `reference` object: by the specification's `name` or `id`, or by Java's `term`.
inline term read_reference(field_reader& in, const json_token& node) {
    if (const json_token* name = node.find("term")) return in.string(*name);
    if (const json_token* id = node.find("id"); id && !node.find("name"))
        return term::field(in.int32(*id));
    return in.string(in.required(node, "name"));
}

/// The value of a `term` member, where a string is a column's name.
inline term read_term(field_reader& in, const json_token& node) {
    const auto read_column = [&in](const json_token& column) -> term {
        if (column.is(json_kind::string)) return column.text();
        if (has_type(column, "reference")) return read_reference(in, column);
        in.fail_as_not(column, "a column's name or a reference");
        return {};
    };
    if (!has_type(node, "transform")) return read_column(node);

    const json_token& transform = in.required(node, "transform");
    const std::string_view name = in.string(transform);
    if (name.empty()) in.fail(transform, "is empty");
    const term column = read_column(in.required(node, "term"));
    if (column.field_id()) in.fail(node, "must name its column", "term");
    return term::transformed(name, column);
}

/// The `function` of an `apply` object.
struct function_name {
    std::optional<std::string_view> catalog;
    std::vector<std::string_view> identifier;
};

inline function_name read_function_name(field_reader& in, const json_token& call) {
    const json_token* identifier = &in.required(call, "function");
    if (identifier->is(json_kind::string)) return {std::nullopt, {identifier->text()}};
    function_name name;
    if (identifier->is(json_kind::object)) {
        if (const json_token* catalog = identifier->find("catalog");
            catalog && !catalog->is(json_kind::null))
            name.catalog = in.string(*catalog);
        identifier = &in.required(*identifier, "identifier");
    }
    for (const json_token& part : in.array(*identifier)) name.identifier.push_back(in.string(part));
    return name;
}

/// The term of an `apply` object that is one of Iceberg's transforms on a column.
inline std::optional<term> read_transform_call(field_reader& in, const json_token& call) {
    const auto [catalog, identifier] = read_function_name(in, call);
    if (identifier.size() != 1 || (catalog && *catalog != "iceberg_functions")) return std::nullopt;

    std::vector<const json_token*> arguments;
    for (const json_token& argument : in.array(in.required(call, "arguments")))
        arguments.push_back(&argument);
    if (arguments.empty() || !has_type(*arguments.back(), "reference")) return std::nullopt;
    const term column = read_reference(in, *arguments.back());

    for (const std::string_view transform : {"identity", "year", "month", "day", "hour"})
        if (arguments.size() == 1 && spells(identifier[0], transform))
            return term::transformed(transform, column);

    if (arguments.size() != 2 || !is_scalar(literal_value(in, *arguments[0]))) return std::nullopt;
    const literal size = read_literal(in, *arguments[0]);
    if (size.kind() != literal_kind::integer || size.as_integer() < 1 ||
        size.as_integer() > INT32_MAX)
        return std::nullopt;
    const auto parameter = static_cast<int>(size.as_integer());
    if (spells(identifier[0], "bucket")) return term::bucket(column, parameter);
    if (spells(identifier[0], "truncate")) return term::truncate(column, parameter);
    return std::nullopt;
}

/// An operand as a term, if it is one. Outside a `term` member a string is a literal.
inline std::optional<term> read_as_term(field_reader& in, const json_token& operand) {
    if (operand.key == "term") return read_term(in, operand);
    if (has_type(operand, "reference")) return read_reference(in, operand);
    if (has_type(operand, "apply")) return read_transform_call(in, operand);
    return std::nullopt;
}

} // namespace icemetrics::detail
