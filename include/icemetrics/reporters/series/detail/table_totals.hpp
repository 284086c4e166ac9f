#pragma once

#include <icemetrics/report/reports.hpp>
#include <icemetrics/reporters/series/detail/series_table.hpp>
#include <icemetrics/support/detail/integers.hpp>
#include <icemetrics/support/detail/valid_utf8.hpp>
#include <icemetrics/support/error_handler.hpp>

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace icemetrics::detail {

/// The size of each table after its latest commit, for the gauges. Not thread-safe.
///
/// A size belongs to the table, not to an operation: with that attribute, the last overwrite would
/// go on showing its old total beside the latest append's.
class table_totals {
public:
    static constexpr auto metrics = [] {
        constexpr std::size_t count = [] {
            std::size_t found = 0;
            for (const series_row& row : series_table::rows)
                found += row.kind == series_kind::gauge;
            return found;
        }();
        std::array<commit_metric, count> gauges{};
        std::size_t next = 0;
        for (const commit_metric metric : all_metrics<commit_metric>)
            if (row_of(metric).kind == metric_kind::gauge) gauges[next++] = metric;
        return gauges;
    }();

    /// In the order of `metrics`; empty until a commit has reported it.
    using totals = std::array<std::optional<std::int64_t>, metrics.size()>;

    struct table {
        totals latest{};
        std::int64_t sequence_number = 0;
        std::chrono::steady_clock::time_point reported{};
    };

    explicit table_totals(std::size_t max_tables) noexcept : max_tables_(max_tables) {}

    /// The table's totals afterwards; null for a table beyond the limit.
    const totals* take(const commit_report& commit, std::chrono::steady_clock::time_point now) {
        const valid_utf8 name{commit.table_name};
        auto found = tables_.find(name.view());
        if (found == tables_.end()) {
            if (tables_.size() >= max_tables_) return nullptr;
            found = tables_.emplace(name.view(), table{}).first;
        }
        table& known = found->second;
        if (was_overtaken(commit, known, now)) return &known.latest;
        known.sequence_number = commit.sequence_number;
        known.reported = now;
        for (std::size_t i = 0; i < metrics.size(); ++i) {
            const std::optional<std::int64_t> total = commit.metrics[metrics[i]];
            if (!total || *total < 0) continue;
            sum_[i] = wrapping_add(sum_[i].value_or(0), *total - known.latest[i].value_or(0));
            known.latest[i] = total;
        }
        return &known.latest;
    }

    [[nodiscard]] const auto& by_table() const noexcept { return tables_; }

    /// What the gauges show when they have no table name.
    [[nodiscard]] const totals& of_all_tables() const noexcept { return sum_; }

private:
    /// Two threads may report their commits in the wrong order. A lower number is believed all the
    /// same if it is a table's first or comes much later, since the table may have been replaced.
    static bool was_overtaken(const commit_report& commit, const table& known,
                              std::chrono::steady_clock::time_point now) noexcept {
        return commit.sequence_number > 1 && commit.sequence_number < known.sequence_number &&
               now - known.reported < std::chrono::minutes{1};
    }

    std::map<std::string, table, std::less<>> tables_;
    totals sum_{};
    std::size_t max_tables_;
};

/// Call it with no lock held: the error handler is the host's code.
inline void warn_of_table_limit(std::string_view reporter, std::size_t max_tables) {
    raise_error(reporter, "more than max-tables (" + std::to_string(max_tables) +
                              ") tables; further ones have no gauges, and may share a series");
}

} // namespace icemetrics::detail
