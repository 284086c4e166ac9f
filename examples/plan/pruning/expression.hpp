#pragma once

#include "table/transform.hpp"
#include "table/value.hpp"

#include <icemetrics/core.hpp>

#include <functional>
#include <variant>
#include <vector>

namespace plan {

namespace im = icemetrics;

/// A test of one column, with literals of that column's type.
struct predicate {
    im::filter_op op{};
    int field = 0;             ///< a column's id or, once projected, a position in the partition
    transform function;        ///< applied to the column before the test
    data_type column_type;     ///< of what `function` is applied to
    data_type type;            ///< of what is tested
    std::vector<value> values; ///< ascending, without repeats
};

/// Predicates joined by "and" and "or". It is kept in postfix order, so that no depth of nesting
/// needs recursion, and is built in that order too. Constants fold as they are joined.
class expression {
public:
    enum class connective { both, either };

    void push(bool constant);
    void push(predicate test);
    /// Replaces the last two operands with one.
    void join(connective how);

    [[nodiscard]] bool is_true() const;
    [[nodiscard]] bool evaluate(const std::function<bool(const predicate&)>& test) const;
    void for_each_predicate(const std::function<void(const predicate&)>& visit) const;

    /// A copy in which each predicate is the one operand that `replace` pushes for it.
    [[nodiscard]] expression
    rewrite(const std::function<void(const predicate&, expression&)>& replace) const;

private:
    std::vector<std::variant<bool, predicate, connective>> steps_;
    std::vector<std::size_t> operands_; // the first step of each operand not yet joined
};

} // namespace plan
