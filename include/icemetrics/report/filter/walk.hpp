#pragma once

#include <icemetrics/report/filter/filter.hpp>
#include <icemetrics/report/filter/operation.hpp>
#include <icemetrics/support/detail/small_stack.hpp>

#include <concepts>
#include <cstdint>

namespace icemetrics {

/// Where a walk stands at a node.
enum class walk_step : std::uint8_t {
    leaf,    ///< At a constant, a predicate or trusted JSON.
    enter,   ///< Before the operands of a connective.
    between, ///< Between the two operands of `and` or `or`.
    leave,   ///< After the operands of a connective.
};

/// Calls `visit(node, step)` for the whole filter in reading order, without recursion.
/// To compute a value bottom-up, push at `leaf` and combine at `leave`.
template <std::invocable<const filter&, walk_step> Visit>
void walk(const filter& root, Visit&& visit) {
    struct open_node {
        const filter* node;
        bool right_pending;
    };
    detail::small_stack<open_node> open;

    for (const filter* next = &root;;) {
        for (; detail::is_connective(next->op()); next = &next->left()) {
            visit(*next, walk_step::enter);
            open.push({next, next->op() != filter_op::logical_not});
        }
        visit(*next, walk_step::leaf);

        for (; !open.empty() && !open.top().right_pending; open.pop())
            visit(*open.top().node, walk_step::leave);
        if (open.empty()) return;

        open.top().right_pending = false;
        visit(*open.top().node, walk_step::between);
        next = &open.top().node->right();
    }
}

} // namespace icemetrics
