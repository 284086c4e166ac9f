#include "problems.hpp"

#include "slowdown.hpp"
#include "waste.hpp"
#include "words.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>

namespace explain {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 9> kind_names{{
    {"slow-planning", "Planning is slow"},
    {"planning-regression", "Planning became slower"},
    {"no-pruning", "A filter prunes nothing"},
    {"small-files", "Scans read many small files"},
    {"heavy-deletes", "Scans merge many deletes"},
    {"needs-compaction", "Commits pile up files"},
    {"commit-retries", "Commits often retry"},
    {"slow-commits", "Commits are slow"},
    {"failures", "Operations often fail"},
}};

constexpr double minute = 60;

/// Much in all, much at once, or a noticeable wait in most of the table's `operations`.
bool is_costly(const waste_tally& waste, double operations) {
    return waste.seconds >= 5 * minute || waste.worst_seconds >= minute ||
           (2 * waste.count >= operations && waste.seconds >= 5 * waste.count);
}

/// Whether it is too common to be bad luck: Wilson's lower bound on its share, at three standard
/// errors. Among hundreds of tables, some would pass a plain share by chance.
bool is_frequent(double count, double among) {
    constexpr double least_share = 0.08;
    constexpr double z = 3;
    const double spread = z * std::sqrt(count * (among - count) / among + z * z / 4);
    return count >= 3 && (count + z * z / 2 - spread) / (among + z * z) >= least_share;
}

/// Decides which of one table's costs are problems, and puts them into words.
class diagnosis {
public:
    diagnosis(std::string_view name, const table_ledger& table) : name_(name), table_(&table) {}

    std::vector<problem> problems() && {
        check_planning();
        check_pruning();
        check_small_files();
        check_deletes();
        check_totals();
        check_commits();
        check_failures();
        std::ranges::sort(found_, {}, [](const problem& each) {
            return std::pair{-each.wasted_seconds, each.kind};
        });
        return std::move(found_);
    }

private:
    [[nodiscard]] const waste_tally* tally(problem_kind kind) const {
        const auto found = table_->wasted.find(kind);
        return found != table_->wasted.end() ? &found->second : nullptr;
    }

    [[nodiscard]] const waste_tally* costly_scans(problem_kind kind) const {
        const waste_tally* waste = tally(kind);
        return waste && is_costly(*waste, table_->scans) ? waste : nullptr;
    }

    problem& add(problem_kind kind, const waste_tally& waste, std::string summary) {
        return found_.emplace_back(problem{.kind = kind,
                                           .wasted_seconds = waste.seconds,
                                           .summary = std::move(summary),
                                           .culprit = waste.apps.chief(),
                                           .example = waste.worst_place});
    }

    /// `what` says what the average one of these scans does.
    problem& add_scans(problem_kind kind, const waste_tally& waste, std::string_view what) {
        problem& added = add(kind, waste,
                             fmt::format("{} of {} {}", words::number(waste.count),
                                         words::count(table_->scans, "scan"), what));
        const figures& sums = waste.sums;
        added.evidence = {{"scans", waste.count},
                          {"mean-planning-nanoseconds", sums.seconds * 1e9 / waste.count},
                          {"mean-scanned-manifests", sums.manifests_read / waste.count},
                          {"mean-result-files", sums.files / waste.count},
                          {"mean-result-bytes", sums.bytes / waste.count},
                          {"mean-result-delete-files", sums.delete_files / waste.count}};
        return added;
    }

    /// Spark's procedures are called in the catalog, with the rest of the table's name.
    [[nodiscard]] std::string call(std::string_view procedure, std::string_view more = {}) const {
        const std::size_t dot = name_.find('.');
        const bool has_catalog =
            dot != name_.rfind('.') && dot > 0 &&
            std::ranges::all_of(name_.substr(0, dot), [](char c) {
                return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
            });
        std::string table;
        for (const char c : words::name(has_catalog ? name_.substr(dot + 1) : name_))
            (c == '\'' || c == '\\' ? table += '\\' : table) += c;
        return fmt::format("CALL {}.system.{}(table => '{}'{})",
                           has_catalog ? words::name(name_.substr(0, dot)) : "CATALOG", procedure,
                           table, more);
    }

    static std::string manifests_read(const waste_tally& waste) {
        return fmt::format("{} of {}", words::number(waste.sums.manifests_read / waste.count),
                           words::count(waste.sums.manifests / waste.count, "manifest"));
    }

    void check_planning() {
        const waste_tally* slow = costly_scans(problem_kind::slow_planning);
        if (slow && slow->sums.seconds < table_->scanned.seconds / 4)
            slow = nullptr; // a few strays
        const bool timed = table_->history.mostly_timed();
        const auto change = find_slowdown(table_->history.by(timed));
        if (change && change->wasted_seconds >= minute / 2) {
            add_regression(*change, timed);
            if (slow && slow->seconds < 2 * change->wasted_seconds) return; // the same scans
        }
        if (!slow) return;
        problem& added = add_scans(
            problem_kind::slow_planning, *slow,
            fmt::format("took {} to plan{}", words::duration(slow->sums.seconds / slow->count),
                        slow->sums.manifests > 0 ? ", reading " + manifests_read(*slow) : ""));
        added.shape = slow->worst_shape;
        if (slow->sums.manifests_read / slow->count >= 100) {
            added.advice = "Merge the manifests, and filter on a partition column";
            added.statement = call("rewrite_manifests");
        } else {
            added.advice =
                "Few manifests are read: look at the storage's latency and the driver's load";
        }
    }

    void add_regression(const slowdown& change, bool timed) {
        const waste_tally* slow = tally(problem_kind::slow_planning);
        found_.push_back(
            {.kind = problem_kind::planning_regression,
             .wasted_seconds = change.wasted_seconds,
             .summary = fmt::format(
                 "Planning went from {} to {} at about {}{}, for {}",
                 words::duration(change.usual_seconds), words::duration(change.slow_seconds),
                 words::position(change.from, timed),
                 change.until ? " until " + words::position(*change.until, timed) : "",
                 words::count(change.scans, "scan")),
             .evidence = {{"scans", change.scans},
                          {"usual-planning-nanoseconds", change.usual_seconds * 1e9},
                          {"slow-planning-nanoseconds", change.slow_seconds * 1e9},
                          {timed ? "from-epoch-second" : "from-report",
                           static_cast<double>(change.from)}},
             .culprit = (slow ? slow->apps : table_->planners).chief(),
             .example = change.example,
             .advice = "Find what changed then; if commits multiplied the manifests",
             .statement = call("rewrite_manifests")});
    }

    void check_pruning() {
        const waste_tally* waste = costly_scans(problem_kind::no_pruning);
        if (!waste || waste->sums.bytes < table_->scanned.bytes / 10) return;
        // A client that does not count skipped files may have pruned well all the same.
        const double bytes = waste->sums.bytes / waste->count;
        if (waste->sums.counts_skipped_files == 0 && table_->latest &&
            bytes < table_->latest->totals.bytes / 2)
            return;
        problem& added =
            add_scans(problem_kind::no_pruning, *waste,
                      fmt::format("read {} each, in {} from {}", words::bytes(bytes),
                                  words::count(waste->sums.files / waste->count, "file"),
                                  manifests_read(*waste)));
        added.shape = waste->worst_shape;
        added.advice = "Filter on a partition column, or sort by this filter's columns";
        added.statement =
            call("rewrite_data_files", ", strategy => 'sort', sort_order => 'COLUMNS'");
    }

    void check_small_files() {
        const waste_tally* waste = costly_scans(problem_kind::small_files);
        if (!waste) return;
        const figures& sums = waste->sums;
        problem& added = add_scans(problem_kind::small_files, *waste,
                                   fmt::format("read {} each, of {} on average",
                                               words::count(sums.files / waste->count, "file"),
                                               words::bytes(sums.bytes / sums.files)));
        added.advice = "Compact the table";
        added.statement = call("rewrite_data_files");
    }

    void check_deletes() {
        const waste_tally* waste = costly_scans(problem_kind::heavy_deletes);
        if (!waste) return;
        const figures& sums = waste->sums;
        problem& added = add_scans(
            problem_kind::heavy_deletes, *waste,
            fmt::format("each merged {} ({}) into {}",
                        words::count(sums.delete_files / waste->count, "delete file read"),
                        words::bytes(sums.delete_bytes / waste->count),
                        words::count(sums.files / waste->count, "data file")));
        added.advice = "Apply the deletes once";
        added.statement = rewrite_with_deletes();
    }

    [[nodiscard]] std::string rewrite_with_deletes() const {
        return call("rewrite_data_files", ", options => map('delete-file-threshold', '1')");
    }

    /// A table that nobody scans yet is charged what its first full scan would waste.
    void check_totals() {
        if (!table_->latest) return;
        const figures& totals = table_->latest->totals;
        const double wasted = waste::in_small_files(totals) + waste::in_piled_up_deletes(totals);
        if (wasted < minute) return;
        const bool deletes = waste::in_piled_up_deletes(totals) > 0;
        found_.push_back(
            {.kind = problem_kind::needs_compaction,
             .wasted_seconds = wasted,
             .summary = fmt::format(
                 "After {} it has {}{}{}", words::count(table_->commits, "commit"),
                 words::count(totals.files, "data file"),
                 totals.bytes > 0 && totals.files > 0
                     ? " of " + words::bytes(totals.bytes / totals.files) + " on average"
                     : "",
                 totals.delete_files > 0
                     ? ", and " + words::count(totals.delete_files, "delete file")
                     : ""),
             .evidence = {{"total-data-files", totals.files},
                          {"total-files-size-bytes", totals.bytes},
                          {"total-delete-files", totals.delete_files}},
             .culprit = table_->writers.chief(),
             .example = table_->latest->where,
             .advice = "Commit less often, and compact",
             .statement = deletes ? rewrite_with_deletes() : call("rewrite_data_files")});
    }

    void check_commits() {
        const std::string of_all = " of " + words::count(table_->commits, "commit");
        if (const waste_tally* waste = tally(problem_kind::commit_retries);
            waste && is_frequent(waste->count, table_->commits)) {
            problem& added =
                add(problem_kind::commit_retries, *waste,
                    fmt::format("{}{} ({}) needed {} in all", words::number(waste->count), of_all,
                                words::percent(waste->count / table_->commits),
                                words::count(waste->sums.retries, "retry", "retries")));
            added.evidence = {{"commits", table_->commits},
                              {"retried-commits", waste->count},
                              {"retries", waste->sums.retries}};
            added.advice = "Writers collide: commit less often or from one writer, and raise "
                           "commit.retry.num-retries";
        }
        if (const waste_tally* waste = tally(problem_kind::slow_commits);
            waste && is_costly(*waste, table_->commits)) {
            const double mean = waste->sums.seconds / waste->count;
            problem& added =
                add(problem_kind::slow_commits, *waste,
                    words::number(waste->count) + of_all + " took " + words::duration(mean));
            added.evidence = {{"commits", waste->count}, {"mean-commit-nanoseconds", mean * 1e9}};
            added.advice = "Look at the catalog's latency, and shrink the metadata";
            added.statement = call("expire_snapshots");
        }
    }

    void check_failures() {
        const waste_tally* waste = tally(problem_kind::failures);
        const double all = table_->scans + table_->commits + table_->failures;
        if (!waste || !is_frequent(waste->count, all)) return;
        problem& added = add(problem_kind::failures, *waste,
                             fmt::format("{} of {} scans and commits failed",
                                         words::number(waste->count), words::number(all)));
        added.evidence = {{"failures", waste->count}};
        added.advice = "Read the reasons, which --table shows without --digest";
    }

    std::string_view name_;
    const table_ledger* table_;
    std::vector<problem> found_;
};

} // namespace

std::string_view wire_name(problem_kind kind) noexcept {
    return kind_names[static_cast<std::size_t>(kind)].first;
}

std::string_view title_of(problem_kind kind) noexcept {
    return kind_names[static_cast<std::size_t>(kind)].second;
}

std::vector<problem> problems_of(std::string_view table_name, const table_ledger& table) {
    return diagnosis{table_name, table}.problems();
}

} // namespace explain
