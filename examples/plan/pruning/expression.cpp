#include "pruning/expression.hpp"

#include <algorithm>

namespace plan {

void expression::push(bool constant) {
    operands_.push_back(steps_.size());
    steps_.emplace_back(constant);
}

void expression::push(predicate test) {
    std::ranges::sort(test.values);
    test.values.erase(std::ranges::unique(test.values).begin(), test.values.end());
    operands_.push_back(steps_.size());
    steps_.emplace_back(std::move(test));
}

void expression::join(connective how) {
    const std::size_t right = operands_.back();
    operands_.pop_back();
    // An operand that is more than a constant ends in a predicate or a connective.
    const bool* left_constant = std::get_if<bool>(&steps_[right - 1]);
    const bool* right_constant = std::get_if<bool>(&steps_.back());
    const bool decisive = how == connective::either;
    if ((left_constant != nullptr && *left_constant == decisive) ||
        (right_constant != nullptr && *right_constant == decisive)) {
        steps_.resize(operands_.back());
        steps_.emplace_back(decisive);
    } else if (right_constant != nullptr) {
        steps_.pop_back();
    } else {
        steps_.emplace_back(how);
    }
}

bool expression::is_true() const {
    const bool* constant = std::get_if<bool>(&steps_.back());
    return constant != nullptr && *constant;
}

bool expression::evaluate(const std::function<bool(const predicate&)>& test) const {
    if (is_true()) return true;
    std::vector<bool> results;
    for (const auto& step : steps_) {
        if (const auto* how = std::get_if<connective>(&step)) {
            const bool right = results.back();
            results.pop_back();
            const bool left = results.back();
            results.back() = *how == connective::both ? left && right : left || right;
        } else {
            const auto* leaf = std::get_if<predicate>(&step);
            results.push_back(leaf != nullptr ? test(*leaf) : std::get<bool>(step));
        }
    }
    return results.back();
}

void expression::for_each_predicate(const std::function<void(const predicate&)>& visit) const {
    for (const auto& step : steps_)
        if (const auto* leaf = std::get_if<predicate>(&step)) visit(*leaf);
}

expression
expression::rewrite(const std::function<void(const predicate&, expression&)>& replace) const {
    expression result;
    for (const auto& step : steps_) {
        if (const auto* leaf = std::get_if<predicate>(&step))
            replace(*leaf, result);
        else if (const auto* how = std::get_if<connective>(&step))
            result.join(*how);
        else
            result.push(std::get<bool>(step));
    }
    return result;
}

} // namespace plan
