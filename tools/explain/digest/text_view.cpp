#include "views.hpp"
#include "words.hpp"

#include <algorithm>
#include <iterator>
#include <span>

namespace explain {
namespace {

constexpr std::size_t screen_width = 100;

std::string problem_lines(const problem& found) {
    std::string text =
        fmt::format("    {}\n    See {}", found.summary, words::location(found.example));
    if (!found.shape.empty()) text += ", with the filter " + found.shape;
    if (found.culprit) text += "; " + culprit_phrase(*found.culprit);
    text += "\n    Fix: " + found.advice;
    if (found.statement.empty()) return text + '\n';
    const bool fits =
        found.advice.size() + found.statement.size() + sizeof "    Fix: :" <= screen_width;
    return text + (fits ? ": " : ":\n         ") + found.statement + '\n';
}

std::string table_lines(std::size_t rank, const sick_table& table) {
    const problem& worst = table.problems.front();
    std::string text = fmt::format("{:>2}. {}: {} (costs {})\n{}", rank, words::name(table.name),
                                   title_of(worst.kind), words::duration(table.wasted_seconds),
                                   problem_lines(worst));
    for (const problem& other : std::span{table.problems}.subspan(1)) {
        text += fmt::format("    Also: {} ({})\n", other.summary, words::location(other.example));
        if (other.statement.empty() || other.statement != worst.statement)
            text += fmt::format("          {}\n",
                                other.statement.empty() ? other.advice : other.statement);
    }
    return text;
}

std::string shape_lines(std::string_view heading, const std::vector<shape_totals>& shapes) {
    if (shapes.empty()) return {};
    std::string text = fmt::format("\n{}\n", heading);
    for (const shape_totals& each : shapes)
        text += fmt::format("{:>13} {:>11} {:>13}  {}: {}\n", words::duration(each.seconds),
                            words::bytes(each.bytes), words::count(each.scans, "scan"),
                            words::name(each.table), each.shape);
    return text;
}

} // namespace

std::string counts_sentence(const digest& all) {
    const period& sums = all.totals();
    return fmt::format("{} on {}: {}, {}{}",
                       words::count(static_cast<double>(all.reports()), "report"),
                       words::count(static_cast<double>(all.tables()), "table"),
                       words::count(sums.scans, "scan"), words::count(sums.commits, "commit"),
                       sums.failures > 0 ? ", " + words::count(sums.failures, "failure") : "");
}

std::string span_sentence(const digest& all) {
    const std::span<const period> timed = all.history().by_time.periods();
    if (timed.empty()) return "The log gives no times, so the reports' order stands in";
    const auto untimed = static_cast<double>(all.history().by_order.reports());
    return fmt::format("{} to {} UTC{}", words::position(timed.front().first, true),
                       words::position(timed.back().last, true),
                       untimed > 0 ? ", and " + words::count(untimed, "report") + " without a time"
                                   : "");
}

std::string work_sentence(const digest& all) {
    const period& sums = all.totals();
    return fmt::format("{} of planning, {} to read in {}, {}", words::duration(sums.planning),
                       words::bytes(sums.bytes), words::count(sums.files, "file"),
                       words::count(sums.retries, "commit retry", "commit retries"));
}

std::string culprit_phrase(const culprits::share& culprit) {
    return fmt::format("{} from {}", words::percent(culprit.part), words::name(culprit.app));
}

std::string digest_text(const digest& all, std::optional<std::size_t> top) {
    std::string text =
        fmt::format("{}\n{}\n{}\n\n", counts_sentence(all), span_sentence(all), work_sentence(all));
    const std::vector<sick_table> sick = all.sick_tables();
    const std::size_t shown = std::min(sick.size(), top.value_or(10));
    text += sick.empty() ? "Nothing here is worth fixing.\n"
                         : "What to fix first, by the task time that it is estimated to waste\n";
    for (std::size_t i = 0; i < shown; ++i) text += table_lines(i + 1, sick[i]);
    if (shown < sick.size())
        text += fmt::format("    ... and {}, which --top {} shows\n",
                            words::count(static_cast<double>(sick.size() - shown), "more table"),
                            sick.size());
    const std::size_t shapes = top.value_or(3);
    return text +
           shape_lines("Filter shapes, by planning time",
                       all.shapes().top(&shape_totals::seconds, shapes)) +
           shape_lines("Filter shapes, by bytes to read",
                       all.shapes().top(&shape_totals::bytes, shapes));
}

} // namespace explain
