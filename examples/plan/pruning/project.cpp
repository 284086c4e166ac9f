#include "pruning/project.hpp"

#include <optional>

namespace plan {
namespace {

using im::filter_op;

/// A prefix longer than the partition value can only be tested in part.
std::optional<filter_op> project_prefix(const predicate& test, const transform& truncation) {
    const std::string longer = std::get<std::string>(test.values[0]) + ' ';
    const value kept = truncation.apply(test.type, longer);
    if (kept == value{longer}) return test.op;
    const bool wanted = test.op == filter_op::starts_with;
    if (kept == test.values[0]) return wanted ? filter_op::eq : filter_op::ne;
    return wanted ? std::optional{test.op} : std::nullopt;
}

std::optional<filter_op> project_operator(const predicate& test, const transform& function) {
    const bool ordered = function.id != transform_id::bucket;
    switch (test.op) {
    case filter_op::is_null:
    case filter_op::not_null:
    case filter_op::eq:
    case filter_op::in: return test.op;
    case filter_op::lt:
    case filter_op::lt_eq: return ordered ? std::optional{filter_op::lt_eq} : std::nullopt;
    case filter_op::gt:
    case filter_op::gt_eq: return ordered ? std::optional{filter_op::gt_eq} : std::nullopt;
    case filter_op::starts_with:
    case filter_op::not_starts_with: return ordered ? project_prefix(test, function) : std::nullopt;
    default: return std::nullopt;
    }
}

/// Early writers put a time before 1970 into the partition after the right one.
void allow_for_early_writers(predicate& projected) {
    if (projected.op == filter_op::gt_eq) return;
    for (std::size_t i = 0, count = projected.values.size(); i < count; ++i) {
        const integer unit = std::get<integer>(projected.values[i]);
        if (unit >= 0) continue;
        if (projected.op == filter_op::lt_eq) {
            projected.values[i] = unit + 1;
        } else {
            projected.op = filter_op::in;
            projected.values.emplace_back(unit + 1);
        }
    }
}

std::optional<predicate> project_predicate(predicate test, const transform& function) {
    if (function.id == transform_id::none || function.id == transform_id::unknown)
        return std::nullopt;
    if (test.function == function) return test;
    if (test.function.id != transform_id::identity) return std::nullopt;

    const auto op = project_operator(test, function);
    if (!op) return std::nullopt;
    // Between whole numbers, "< v" is "<= v - 1", which may lie in the partition before v's.
    const int step = test.op == filter_op::lt ? -1 : test.op == filter_op::gt ? 1 : 0;
    for (value& literal : test.values) {
        if (auto* number = std::get_if<integer>(&literal))
            *number = wrap_around(test.type, *number + step);
        literal = function.apply(test.type, literal);
    }
    test.op = *op;

    const bool by_time =
        function.id != transform_id::bucket && function.id != transform_id::truncate;
    const bool unchanged = function.id == transform_id::day && test.type.id == type_id::date;
    if (by_time && !unchanged) allow_for_early_writers(test);
    return test;
}

} // namespace

expression project(const expression& rows, const partition_spec& spec) {
    return rows.rewrite([&](const predicate& test, expression& result) {
        result.push(true);
        for (std::size_t position = 0; position < spec.fields.size(); ++position) {
            const partition_field& field = spec.fields[position];
            if (field.source_id != test.field) continue;
            auto projected = project_predicate(test, field.function);
            if (!projected) continue;
            result.push({.op = projected->op,
                         .field = static_cast<int>(position),
                         .function = {},
                         .column_type = field.type,
                         .type = field.type,
                         .values = std::move(projected->values)});
            result.join(expression::connective::both);
        }
    });
}

} // namespace plan
