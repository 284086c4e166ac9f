#pragma once

#include "culprits.hpp"
#include "operation.hpp"
#include "timeline.hpp"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace explain {

enum class problem_kind : std::uint8_t {
    slow_planning,
    planning_regression,
    no_pruning,
    small_files,
    heavy_deletes,
    needs_compaction,
    commit_retries,
    slow_commits,
    failures,
};

/// The operations of one table that wasted time in one way.
struct waste_tally {
    double count = 0;
    double seconds = 0;
    figures sums{};
    culprits apps{};
    double worst_seconds = 0;
    place worst_place{};
    std::string worst_shape{};

    void add(const operation& done, double wasted);
};

/// All that the digest keeps of one table, in bounded memory. Each `add` gives the report as a
/// period, for the timeline of all tables.
struct table_ledger {
    double scans = 0;
    double commits = 0;
    double failures = 0;
    figures scanned{}; ///< Sums.
    std::map<problem_kind, waste_tally> wasted{};
    timelines history{};
    culprits planners{}; ///< By planning time.
    culprits writers{};  ///< By the files that they added.

    /// The last commit that had the table's totals: by time, or without it by sequence number.
    struct last_commit {
        place where;
        std::optional<log_time> time;
        std::int64_t sequence_number;
        figures totals;
    };
    std::optional<last_commit> latest{};

    period add(const operation& done, const im::scan_report& report);
    period add(const operation& done, const im::commit_report& report);
    period add(const operation& done, const im::failure_report& report);

private:
    void charge(problem_kind kind, const operation& done, double seconds);
};

} // namespace explain
