#include "digest.hpp"

#include "waste.hpp"

#include <algorithm>
#include <utility>

namespace explain {
namespace {

constexpr std::size_t most_tables = 10'000;
constexpr std::size_t longest_app_id = 200;

double weight_of(const table_ledger& table) {
    double seconds = table.scanned.seconds;
    for (const auto& [kind, waste] : table.wasted) seconds += waste.seconds;
    if (table.latest)
        seconds += waste::in_small_files(table.latest->totals) +
                   waste::in_piled_up_deletes(table.latest->totals);
    return seconds;
}

} // namespace

template <im::builtin_report Report>
void digest::add(const Report& report, const place& where, std::optional<log_time> time) {
    operation done{.where = where,
                   .time = time,
                   .number = ++reports_,
                   .app = report.metadata.get("app-id").value_or("").substr(0, longest_app_id),
                   .amounts = figures_of(report)};
    std::string shape;
    if constexpr (std::same_as<Report, im::scan_report>) {
        done.shape = shape = shape_of(report.filter);
        shapes_.add(report.table_name, done);
    }
    const period one = tables_[report.table_name].add(done, report);
    history_.add(done, one);
    totals_ += one;
    if (tables_.size() > most_tables) forget_the_cheapest();
}

template void digest::add(const im::scan_report&, const place&, std::optional<log_time>);
template void digest::add(const im::commit_report&, const place&, std::optional<log_time>);
template void digest::add(const im::failure_report&, const place&, std::optional<log_time>);

void digest::forget_the_cheapest() {
    using weighed = std::pair<double, decltype(tables_)::iterator>;
    std::vector<weighed> all;
    for (auto table = tables_.begin(); table != tables_.end(); ++table)
        all.emplace_back(weight_of(table->second), table);
    const auto middle = all.begin() + std::ssize(all) / 2;
    std::ranges::nth_element(all, middle, {}, &weighed::first);
    for (auto cheap = all.begin(); cheap != middle; ++cheap, ++forgotten_)
        tables_.erase(cheap->second);
}

std::vector<sick_table> digest::sick_tables() const {
    std::vector<sick_table> sick;
    for (const auto& [name, ledger] : tables_) {
        sick_table table{name, &ledger, problems_of(name, ledger), 0};
        for (const problem& each : table.problems) table.wasted_seconds += each.wasted_seconds;
        if (!table.problems.empty()) sick.push_back(std::move(table));
    }
    std::ranges::sort(sick, {}, [](const sick_table& table) {
        return std::pair{-table.wasted_seconds, table.name};
    });
    return sick;
}

} // namespace explain
