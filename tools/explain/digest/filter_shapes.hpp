#pragma once

#include "operation.hpp"

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace explain {

/// The filter without its literals, printable and short: `day(ts) >= ? AND region IN (?)`.
std::string shape_of(const im::filter& filter);

struct shape_totals {
    std::string table{};
    std::string shape{};
    double scans = 0;
    double seconds = 0;
    double bytes = 0;
};

/// Totals for each table and shape. Past some thousands the lightest are forgotten, so that a
/// total can then be too low.
class filter_shapes {
public:
    void add(std::string_view table, const operation& scan);

    /// At most `count`, the largest `measure` first.
    [[nodiscard]] std::vector<shape_totals> top(double shape_totals::* measure,
                                                std::size_t count) const;

    [[nodiscard]] bool is_exact() const noexcept { return exact_; }

private:
    void forget_the_lightest();

    std::unordered_map<std::string, shape_totals> totals_;
    std::string key_; // kept for its memory
    bool exact_ = true;
};

} // namespace explain
