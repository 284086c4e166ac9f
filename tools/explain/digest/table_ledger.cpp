#include "table_ledger.hpp"

#include "waste.hpp"

#include <algorithm>
#include <cmath>

namespace explain {

void waste_tally::add(const operation& done, double wasted) {
    ++count;
    seconds += wasted;
    sums += done.amounts;
    apps.add(done.app, wasted);
    if (wasted <= worst_seconds) return;
    worst_seconds = wasted;
    worst_place = done.where;
    worst_shape = done.shape;
}

void table_ledger::charge(problem_kind kind, const operation& done, double seconds) {
    if (seconds > 0) wasted[kind].add(done, seconds);
}

period table_ledger::add(const operation& done, const im::scan_report& report) {
    const figures& scan = done.amounts;
    ++scans;
    scanned += scan;
    planners.add(done.app, scan.seconds);
    charge(problem_kind::slow_planning, done, waste::in_planning(scan));
    charge(problem_kind::no_pruning, done, waste::in_unpruned_bytes(report, scan));
    charge(problem_kind::small_files, done, waste::in_small_files(scan));
    charge(problem_kind::heavy_deletes, done, waste::in_deletes(scan));

    period one{
        .scans = 1, .files = scan.files, .bytes = scan.bytes, .delete_files = scan.delete_files};
    if (scan.seconds > 0) {
        one.timed_scans = 1;
        one.planning = one.slowest = scan.seconds;
        one.log_planning = std::log(scan.seconds);
        one.log_planning_squared = one.log_planning * one.log_planning;
        one.slowest_place = done.where;
    }
    history.add(done, one);
    return one;
}

period table_ledger::add(const operation& done, const im::commit_report& report) {
    using enum im::commit_metric;
    const figures& commit = done.amounts;
    ++commits;
    for (const im::commit_metric added : {added_data_files, added_delete_files})
        if (const auto files = report.metrics[added]; files > 0)
            writers.add(done.app, static_cast<double>(*files));
    charge(problem_kind::commit_retries, done, waste::in_retries(commit));
    charge(problem_kind::slow_commits, done, waste::in_committing(commit));

    const bool is_later = !latest || (done.time && latest->time && done.time != latest->time
                                          ? done.time > latest->time
                                          : report.sequence_number >= latest->sequence_number);
    if (is_later && report.metrics.contains(total_data_files))
        latest = {done.where, done.time, report.sequence_number, commit};

    const period one{.commits = 1,
                     .committing = commit.seconds,
                     .retries = commit.retries,
                     .table_files = commit.files + commit.delete_files};
    history.add(done, one);
    return one;
}

period table_ledger::add(const operation& done, const im::failure_report&) {
    constexpr double shortest = 0.001; // so that one with no duration still counts
    ++failures;
    charge(problem_kind::failures, done, std::max(done.amounts.seconds, shortest));
    const period one{.failures = 1};
    history.add(done, one);
    return one;
}

} // namespace explain
