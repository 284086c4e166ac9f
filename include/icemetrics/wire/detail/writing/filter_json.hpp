#pragma once

#include <icemetrics/report/filter/filter.hpp>
#include <icemetrics/report/filter/walk.hpp>
#include <icemetrics/support/detail/integers.hpp>
#include <icemetrics/support/detail/utf8.hpp>
#include <icemetrics/wire/detail/writing/json_writer.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace icemetrics::detail {

inline void write_literal(json_writer& out, const literal& value) {
    switch (value.kind()) {
    case literal_kind::boolean: return out.raw(value.as_boolean() ? "true" : "false");
    case literal_kind::integer: return out.integer(value.as_integer());
    case literal_kind::floating: return out.floating(value.as_floating());
    case literal_kind::string: return out.string(value.as_string());
    }
}

inline void write_term_by_name(json_writer& out, const term& subject) {
    if (subject.transform().empty()) return out.string(subject.column());
    out.raw(R"({"type":"transform","transform":)");
    out.string(subject.transform());
    out.raw(R"(,"term":)");
    out.string(subject.column());
    out.raw("}");
}

/// The REST specification's form, the only one with field ids. There `bucket[16]` is `bucket(16,
/// field)`.
inline void write_term_as_expression(json_writer& out, const term& subject) {
    const std::string_view transform = subject.transform();
    if (!transform.empty()) {
        const std::size_t open = transform.find('[');
        std::optional<std::int64_t> width;
        if (open != std::string_view::npos && transform.ends_with(']'))
            width = parse_integer(transform.substr(open + 1, transform.size() - open - 2));
        out.raw(R"({"type":"apply","function":)");
        out.string(width ? transform.substr(0, open) : transform);
        out.raw(R"(,"arguments":[)");
        if (width) {
            out.integer(*width);
            out.raw(",");
        }
    }
    if (const auto id = subject.field_id()) {
        out.raw(R"({"type":"reference","id":)");
        out.integer(*id);
    } else {
        out.raw(R"({"type":"reference","name":)");
        out.string(subject.column());
    }
    out.raw(transform.empty() ? "}" : "}]}");
}

inline void write_predicate(json_writer& out, const filter& predicate) {
    const bool one_value = takes_one_value(predicate.op());
    const std::optional<std::int32_t> id = predicate.term().field_id();
    out.raw(R"({"type":")");
    out.raw(wire_name(predicate.op()));
    if (id) {
        out.raw(one_value ? R"(","left":)" : R"(","child":)");
        write_term_as_expression(out, predicate.term());
    } else {
        out.raw(R"(","term":)");
        write_term_by_name(out, predicate.term());
    }
    if (one_value) {
        out.raw(id ? R"(,"right":)" : R"(,"value":)");
        write_literal(out, predicate.values()[0]);
    } else if (takes_a_set(predicate.op())) {
        out.raw(R"(,"values":)");
        write_array(out, predicate.values(), [&](const literal& v) { write_literal(out, v); });
    }
    out.raw("}");
}

/// In JSON a raw control character can only be white space, so a space in its place keeps the
/// meaning and keeps the report on one line.
inline void write_trusted(json_writer& out, std::string_view json) {
    while (!json.empty()) {
        const auto [point, length, valid] = first_character(json);
        out.raw(!valid ? replacement_character : point < 0x20 ? " " : json.substr(0, length));
        json.remove_prefix(length);
    }
}

inline void write_general(json_writer& out, const filter& general) {
    filter_outline::expand(
        general_filter::outline(general)->json,
        [&](std::string_view json) { write_trusted(out, json); },
        [&](std::size_t at) { write_literal(out, general.values()[at]); });
}

void write_json(json_writer& out, const std::same_as<filter> auto& root) {
    walk(root, [&out](const filter& node, walk_step step) {
        switch (step) {
        case walk_step::enter:
            if (node.op() == filter_op::logical_not) return out.raw(R"({"type":"not","child":)");
            if (node.op() == filter_op::logical_and) return out.raw(R"({"type":"and","left":)");
            return out.raw(R"({"type":"or","left":)");
        case walk_step::between: return out.raw(R"(,"right":)");
        case walk_step::leave: return out.raw("}");
        case walk_step::leaf:
            if (is_predicate(node.op())) return write_predicate(out, node);
            if (node.op() == filter_op::trusted_json) return write_trusted(out, node.json());
            if (node.op() == filter_op::general) return write_general(out, node);
            return out.raw(wire_name(node.op()));
        }
    });
}

} // namespace icemetrics::detail
