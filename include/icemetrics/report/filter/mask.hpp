#pragma once

#include <icemetrics/report/filter/detail/mask_literal.hpp>
#include <icemetrics/report/filter/filter.hpp>
#include <icemetrics/report/filter/walk.hpp>

#include <chrono>
#include <utility>
#include <vector>

namespace icemetrics {
namespace detail {

inline filter mask_leaf(const filter& leaf, std::chrono::microseconds now) {
    if (leaf.op() == filter_op::trusted_json || leaf.values().empty()) return leaf;
    std::vector<literal> masked;
    masked.reserve(leaf.values().size());
    for (const literal& value : leaf.values()) masked.emplace_back(mask_literal(value, now));
    if (leaf.op() == filter_op::general)
        return general_filter::make(general_filter::outline(leaf), std::move(masked));
    return *filter::predicate(leaf.op(), leaf.term(), std::move(masked));
}

} // namespace detail

/// The filter with each literal replaced by a description that keeps the data out of logs and
/// catalogs, exactly as Java does it: `(4-digit-int)`, `(date-3-days-ago)`, `(hash-3c2569b2)`.
/// Dates and timestamps are described relative to `now`. Trusted JSON stays as it is.
///
/// A context does this to every scan's filter; masking twice hashes the descriptions.
[[nodiscard]] inline filter
mask(const filter& plain,
     std::chrono::system_clock::time_point now = std::chrono::system_clock::now()) {
    const auto since_epoch = std::chrono::floor<std::chrono::microseconds>(now.time_since_epoch());
    if (!detail::is_connective(plain.op())) return detail::mask_leaf(plain, since_epoch);

    std::vector<filter> done;
    const auto pop = [&done] {
        filter top = std::move(done.back());
        done.pop_back();
        return top;
    };
    walk(plain, [&](const filter& node, walk_step step) {
        if (step == walk_step::leaf) done.push_back(detail::mask_leaf(node, since_epoch));
        if (step != walk_step::leave) return;
        filter last = pop();
        done.push_back(node.op() == filter_op::logical_not   ? !std::move(last)
                       : node.op() == filter_op::logical_and ? pop() && std::move(last)
                                                             : pop() || std::move(last));
    });
    return pop();
}

} // namespace icemetrics
