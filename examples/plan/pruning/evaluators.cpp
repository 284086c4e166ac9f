#include "pruning/evaluators.hpp"

#include <algorithm>

namespace plan {
namespace {

using im::filter_op;

/// Java does not compare a longer list with bounds.
constexpr std::size_t longest_compared_list = 200;

bool has_prefix(const value& text, const predicate& test) {
    const auto* bytes = std::get_if<std::string>(&text);
    return bytes != nullptr && bytes->starts_with(std::get<std::string>(test.values[0]));
}

/// Whether some value between two bounds might pass. A null bound is no bound.
bool range_might_match(const predicate& test, const value& lower, const value& upper) {
    const auto reaches = [&](const value& literal) { return is_null(upper) || literal <= upper; };
    // Some writers let a NaN into the bounds, which then say nothing about the other values.
    const bool reliable = !is_nan(lower);
    switch (test.op) {
    case filter_op::lt: return !reliable || lower < test.values[0];
    case filter_op::lt_eq: return !reliable || lower <= test.values[0];
    case filter_op::gt: return is_null(upper) || test.values[0] < upper;
    case filter_op::gt_eq: return reaches(test.values[0]);
    case filter_op::eq: return (!reliable || lower <= test.values[0]) && reaches(test.values[0]);
    case filter_op::in: {
        if (!reliable || test.values.size() > longest_compared_list) return true;
        const auto first = std::ranges::lower_bound(test.values, lower);
        return first != test.values.end() && reaches(*first);
    }
    case filter_op::starts_with:
        return (lower <= test.values[0] || has_prefix(lower, test)) && reaches(test.values[0]);
    case filter_op::not_starts_with: return !has_prefix(lower, test) || !has_prefix(upper, test);
    default: return true;
    }
}

/// Whether the bounds leave room for one value alone, which the test lists.
bool is_only_listed_value(const predicate& test, const value& lower, const value& upper) {
    return lower == upper && !is_nan(lower) && std::ranges::binary_search(test.values, lower);
}

} // namespace

bool matches(const predicate& test, const value& partition_value) {
    switch (test.op) {
    case filter_op::is_null: return is_null(partition_value);
    case filter_op::not_null: return !is_null(partition_value);
    case filter_op::is_nan: return is_nan(partition_value);
    case filter_op::not_nan: return !is_nan(partition_value);
    case filter_op::lt: return partition_value < test.values[0];
    case filter_op::lt_eq: return partition_value <= test.values[0];
    case filter_op::gt: return partition_value > test.values[0];
    case filter_op::gt_eq: return partition_value >= test.values[0];
    case filter_op::eq:
    case filter_op::in: return std::ranges::binary_search(test.values, partition_value);
    case filter_op::starts_with: return has_prefix(partition_value, test);
    case filter_op::not_starts_with: return !has_prefix(partition_value, test);
    default: return !std::ranges::binary_search(test.values, partition_value); // not-eq, not-in
    }
}

bool might_match(const predicate& test, const partition_summary& summary) {
    const bool only_nulls_and_nans = is_null(summary.lower);
    const bool may_have_nans = test.type.is_floating() && summary.contains_nan.value_or(true);
    switch (test.op) {
    case filter_op::is_null: return summary.contains_null;
    case filter_op::not_null:
        return !only_nulls_and_nans || may_have_nans || !summary.contains_null;
    case filter_op::is_nan: return may_have_nans;
    case filter_op::not_nan:
        return !only_nulls_and_nans || summary.contains_null || summary.contains_nan != true;
    case filter_op::ne:
    case filter_op::not_in:
        return summary.contains_null || may_have_nans ||
               !is_only_listed_value(test, summary.lower, summary.upper);
    case filter_op::not_starts_with:
        return summary.contains_null || range_might_match(test, summary.lower, summary.upper);
    default: return !only_nulls_and_nans && range_might_match(test, summary.lower, summary.upper);
    }
}

bool might_match(const predicate& test, const content_file& file) {
    const column_stats& stats = file.stats_of(test.field);
    // A transform that keeps the order takes a column's bounds to its own.
    const auto bound = [&](const value& of_column) {
        return is_null(of_column) || !test.function.keeps_order()
                   ? value{}
                   : test.function.apply(test.column_type, of_column);
    };
    switch (test.op) {
    case filter_op::is_null: return stats.nulls != 0 || !test.function.keeps_order();
    case filter_op::not_null: return !stats.only_nulls();
    case filter_op::is_nan: return stats.nans != 0 && !stats.only_nulls();
    case filter_op::not_nan: return !stats.only_nans();
    case filter_op::ne:
    case filter_op::not_in:
        return stats.nulls != 0 || (test.type.is_floating() && stats.nans != 0) ||
               !is_only_listed_value(test, bound(stats.lower), bound(stats.upper));
    case filter_op::not_starts_with:
        return stats.nulls != 0 || range_might_match(test, bound(stats.lower), bound(stats.upper));
    case filter_op::starts_with:
        if (test.function.id != transform_id::identity) return true;
        [[fallthrough]];
    default:
        return !stats.only_nulls() && !stats.only_nans() &&
               range_might_match(test, bound(stats.lower), bound(stats.upper));
    }
}

} // namespace plan
