#include "waste.hpp"

#include <icemetrics/icemetrics.hpp>

#include <algorithm>

namespace explain::waste {
namespace {

constexpr double mebibyte = 1 << 20;
constexpr double gibibyte = 1 << 30;

constexpr double seconds_to_open_a_file = 0.03;
constexpr double bytes_read_in_a_second = 256 * mebibyte;
/// From this size on, opening a file costs little beside reading it.
constexpr double large_enough_file = 32 * mebibyte;
/// So few are opened at once, whatever their size.
constexpr double free_files = 20;

/// Nothing up to twice the allowance, so that a healthy table's usual spread costs nothing.
double beyond(double allowance, double seconds) noexcept {
    return seconds > 2 * allowance ? seconds - allowance : 0;
}

} // namespace

// A scan that has much to read may take longer to plan, up to a point.
double in_planning(const figures& scan) noexcept {
    return beyond(std::min(2 + scan.files / 5000 + scan.bytes / (100 * gibibyte), 15.0),
                  scan.seconds);
}

double in_unpruned_bytes(const im::scan_report& report, const figures& scan) {
    if (scan.bytes < static_cast<double>(im::finding_thresholds{}.min_unpruned_bytes) ||
        scan.manifests == 0)
        return 0;
    // Where the skipped files are not counted, each manifest that was read had at least one file.
    const double files_kept =
        1 - im::cost_of(report.metrics)
                .data_files.efficiency()
                .value_or(scan.manifests < 2
                              ? 1
                              : 1 - std::min(scan.files / std::max(scan.manifests_read, 1.0), 1.0));
    const double kept = scan.manifests_read / scan.manifests * files_kept;
    return kept >= im::detail::unpruned_share && im::detail::is_meant_to_prune(report.filter)
               ? scan.bytes / bytes_read_in_a_second
               : 0;
}

double in_small_files(const figures& read) noexcept {
    if (read.bytes == 0) return 0; // a changelog of removals, or a size that was not reported
    const double needless = read.files - read.bytes / large_enough_file - free_files;
    const bool is_marginal = needless <= std::max(free_files, read.files / 4);
    return is_marginal ? 0 : needless * seconds_to_open_a_file;
}

// The totals do not say how many data files each applies to, so it is charged for one.
double in_piled_up_deletes(const figures& totals) noexcept {
    const double tolerated = std::min(totals.files, totals.bytes / large_enough_file) / 4;
    return std::max(totals.delete_files - tolerated - free_files, 0.0) * seconds_to_open_a_file;
}

// One delete file for each data file is how merge-on-read is meant to work.
double in_deletes(const figures& scan) noexcept {
    const double needless = std::max(scan.delete_files - scan.files - free_files, 0.0);
    const im::finding_thresholds limit;
    const bool bulky = scan.delete_bytes >= static_cast<double>(limit.min_delete_bytes) &&
                       scan.delete_bytes >= limit.delete_share * scan.bytes;
    return needless * seconds_to_open_a_file +
           (bulky ? scan.delete_bytes / bytes_read_in_a_second : 0);
}

double in_retries(const figures& commit) noexcept {
    constexpr double shortest_wait = 0.1; // Iceberg's commit.retry.min-wait-ms
    return std::max(commit.seconds * commit.retries / (commit.retries + 1),
                    commit.retries * shortest_wait);
}

double in_committing(const figures& commit) noexcept {
    return beyond(10, commit.seconds / (commit.retries + 1));
}

} // namespace explain::waste
