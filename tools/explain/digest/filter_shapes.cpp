#include "filter_shapes.hpp"

#include <icemetrics/icemetrics.hpp>

#include <algorithm>
#include <functional>
#include <tuple>

namespace explain {
namespace {

constexpr std::size_t longest_shape = 200;
constexpr std::size_t most_shapes = 8192;

std::string leaf_shape(const im::filter& leaf) {
    using enum im::filter_op;
    if (leaf.op() == general || leaf.op() == trusted_json) return "(expression)";
    if (leaf.op() <= always_false) return std::string{im::detail::sql_operator(leaf.op())};
    const bool is_set = leaf.op() == in || leaf.op() == not_in;
    return im::detail::sql_term(leaf.term())
        .append(im::detail::sql_operator(leaf.op()))
        .append(is_set                  ? "(?)"
                : leaf.values().empty() ? ""
                                        : "?");
}

} // namespace

// A test that repeats the one before it is left out, so that `id = 1 OR id = 2 OR ...` has one
// shape at any length, as a set has.
std::string shape_of(const im::filter& filter) {
    using enum im::filter_op;
    if (filter.op() == always_true) return "(no filter)";
    std::string shape, last_leaf;
    std::string_view connective; // still to be written
    std::vector<im::filter_op> open;
    const auto write = [&](std::string_view text) {
        (shape += std::exchange(connective, {})) += text;
        last_leaf.clear();
    };
    const auto has_brackets = [&open](im::filter_op op) {
        return op == logical_not ||
               (!open.empty() && open.back() != op && open.back() != logical_not);
    };
    im::walk(filter, [&](const im::filter& node, im::walk_step step) {
        if (shape.size() > longest_shape) return;
        if (step == im::walk_step::enter) {
            if (has_brackets(node.op())) write(node.op() == logical_not ? "NOT (" : "(");
            open.push_back(node.op());
        } else if (step == im::walk_step::between) {
            connective = im::detail::sql_operator(node.op());
        } else if (step == im::walk_step::leave) {
            open.pop_back();
            if (has_brackets(node.op())) write(")");
        } else if (std::string leaf = leaf_shape(node); leaf != last_leaf) {
            write(leaf);
            last_leaf = std::move(leaf);
        } else {
            connective = {};
        }
    });
    return im::detail::clipped(shape, longest_shape);
}

void filter_shapes::add(std::string_view table, const operation& scan) {
    key_.assign(scan.shape).append(1, '\n').append(table);
    const auto [entry, is_new] = totals_.try_emplace(key_);
    shape_totals& totals = entry->second;
    if (is_new) totals = {std::string{table}, std::string{scan.shape}};
    ++totals.scans;
    totals.seconds += scan.amounts.seconds;
    totals.bytes += scan.amounts.bytes;
    if (totals_.size() > most_shapes) forget_the_lightest();
}

std::vector<shape_totals> filter_shapes::top(double shape_totals::* measure,
                                             std::size_t count) const {
    std::vector<const shape_totals*> all;
    for (const auto& [key, totals] : totals_)
        if (totals.*measure > 0) all.push_back(&totals);
    std::ranges::sort(all, [measure](const shape_totals* a, const shape_totals* b) {
        return std::tie(b->*measure, a->table, a->shape) <
               std::tie(a->*measure, b->table, b->shape);
    });
    std::vector<shape_totals> first;
    for (std::size_t i = 0; i < std::min(count, all.size()); ++i) first.push_back(*all[i]);
    return first;
}

void filter_shapes::forget_the_lightest() {
    std::unordered_map<std::string, shape_totals> kept;
    for (const auto measure : {&shape_totals::seconds, &shape_totals::bytes})
        for (const shape_totals& totals : top(measure, most_shapes / 4))
            kept.emplace(totals.shape + '\n' + totals.table, totals);
    totals_ = std::move(kept);
    exact_ = false;
}

} // namespace explain
