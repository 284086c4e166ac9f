#pragma once

#include "table_ledger.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace explain {

/// A stable name for programs: `small-files`.
std::string_view wire_name(problem_kind kind) noexcept;
std::string_view title_of(problem_kind kind) noexcept;

/// Something about a table that is worth fixing. Its texts are printable.
struct problem {
    problem_kind kind{};
    double wasted_seconds = 0;
    std::string summary{}; ///< One sentence, with the figures.
    std::vector<std::pair<std::string_view, double>> evidence{};
    std::optional<culprits::share> culprit{};
    place example{};
    std::string shape{}; ///< Of the example's filter, where that matters.
    std::string advice{};
    std::string statement{}; ///< Spark SQL that follows the advice, if any does.
};

/// The costliest first.
std::vector<problem> problems_of(std::string_view table_name, const table_ledger& table);

} // namespace explain
