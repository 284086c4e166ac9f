#pragma once

#include "filter_shapes.hpp"
#include "problems.hpp"
#include "table_ledger.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace explain {

/// A table with its problems, of which the first is the costliest. It borrows from the digest.
struct sick_table {
    std::string_view name;
    const table_ledger* ledger;
    std::vector<problem> problems;
    double wasted_seconds; ///< By all of them.
};

/// What any number of reports add up to, in bounded memory.
class digest {
public:
    template <im::builtin_report Report>
    void add(const Report& report, const place& where, std::optional<log_time> time);

    /// The worst first.
    [[nodiscard]] std::vector<sick_table> sick_tables() const;

    [[nodiscard]] std::int64_t reports() const noexcept { return reports_; }
    [[nodiscard]] const period& totals() const noexcept { return totals_; }
    [[nodiscard]] const timelines& history() const noexcept { return history_; }
    [[nodiscard]] const filter_shapes& shapes() const noexcept { return shapes_; }

    /// A table that was forgotten and then seen again counts twice.
    [[nodiscard]] std::size_t tables() const noexcept { return tables_.size() + forgotten_; }
    /// Past some thousands, the tables that cost least are forgotten.
    [[nodiscard]] std::size_t forgotten_tables() const noexcept { return forgotten_; }

private:
    void forget_the_cheapest();

    std::map<std::string, table_ledger, std::less<>> tables_;
    filter_shapes shapes_;
    timelines history_;
    period totals_;
    std::int64_t reports_ = 0;
    std::size_t forgotten_ = 0;
};

} // namespace explain
