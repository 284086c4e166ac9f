#pragma once

#include <icemetrics/report/filter/detail/mask_literal.hpp>
#include <icemetrics/report/filter/filter.hpp>
#include <icemetrics/report/filter/masking.hpp>
#include <icemetrics/support/detail/small_stack.hpp>

#include <chrono>

namespace icemetrics {
namespace detail {

/// Changes only the nodes that are the filter's alone, so one that the engine has just built is
/// masked with no copy.
inline void mask_in_place(filter& root, masking style, lazy_now&& now) {
    struct step {
        filter* at;
        bool operands_done;
    };
    small_stack<step> pending;
    for (pending.push({&root, false}); !pending.empty();) {
        const step next = pending.top();
        pending.pop();
        const bool connective = is_connective(next.at->op());
        if (next.at->op() == filter_op::trusted_json || (!connective && next.at->values().empty()))
            continue;
        filter_node& node = *filter_editor::own(*next.at);
        if (connective && !next.operands_done) {
            for (const step each : {step{next.at, true}, {&node.right, false}, {&node.left, false}})
                pending.push(each);
            continue;
        }
        for (literal& value : node.values()) mask_literal(value, style, now);
        node.measure();
    }
}

} // namespace detail

/// The filter with each literal replaced by a description that keeps the data out of logs and
/// catalogs: `(4-digit-int)`, `(date-3-days-ago)`, `(redacted)`. Dates and timestamps are described
/// relative to `now`. Trusted JSON stays as it is.
///
/// A context does this to every scan's filter. Masking twice takes the descriptions for strings.
[[nodiscard]] inline filter
mask(const filter& plain, masking style,
     std::chrono::system_clock::time_point now = std::chrono::system_clock::now()) {
    filter masked = plain;
    detail::mask_in_place(masked, style, detail::lazy_now{now});
    return masked;
}

[[nodiscard]] inline filter
mask(const filter& plain,
     std::chrono::system_clock::time_point now = std::chrono::system_clock::now()) {
    return mask(plain, masking::redacted, now);
}

} // namespace icemetrics
