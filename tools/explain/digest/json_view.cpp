#include "views.hpp"
#include "words.hpp"

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include <span>

namespace explain {
namespace {

namespace json = boost::json;
using words::rounded;

json::value unless_empty(std::string_view text) {
    return text.empty() ? json::value() : json::value(text);
}

json::object problem_object(std::string_view table, const problem& found) {
    json::object evidence, all;
    for (const auto& [name, amount] : found.evidence) evidence[name] = rounded(amount);
    all["table"] = table;
    all["kind"] = wire_name(found.kind);
    all["cost-seconds"] = rounded(found.wasted_seconds);
    all["summary"] = found.summary;
    all["figures"] = std::move(evidence);
    all["app-id"] = found.culprit ? json::value(found.culprit->app) : json::value();
    all["app-percent"] =
        found.culprit ? json::value(rounded(100 * found.culprit->part)) : json::value();
    all["file"] = found.example.file;
    all["line"] = found.example.line;
    all["filter-shape"] = unless_empty(found.shape);
    all["remedy"] = found.statement.empty() ? found.advice : found.advice + ": " + found.statement;
    return all;
}

json::object table_object(const sick_table& table) {
    json::object worst = problem_object(table.name, table.problems.front());
    json::array others;
    for (const problem& other : std::span{table.problems}.subspan(1))
        others.push_back(problem_object(table.name, other));
    worst["table-cost-seconds"] = rounded(table.wasted_seconds);
    worst["also"] = std::move(others);
    return worst;
}

json::array shape_array(const std::vector<shape_totals>& shapes) {
    json::array all;
    for (const shape_totals& each : shapes)
        all.push_back(json::object{{"table", each.table},
                                   {"shape", each.shape},
                                   {"scans", rounded(each.scans)},
                                   {"planning-nanoseconds", rounded(each.seconds * 1e9)},
                                   {"result-bytes", rounded(each.bytes)}});
    return all;
}

json::value time_value(std::int64_t seconds) {
    return json::value(iso_text(log_time{std::chrono::seconds{seconds}}));
}

} // namespace

std::string digest_json(const digest& all, std::optional<std::size_t> top) {
    json::array problems;
    for (const sick_table& table : all.sick_tables())
        if (problems.size() < top.value_or(SIZE_MAX)) problems.push_back(table_object(table));

    const period& sums = all.totals();
    const std::span<const period> timed = all.history().by_time.periods();
    json::object whole;
    whole["reports"] = all.reports();
    whole["tables"] = all.tables();
    whole["scans"] = rounded(sums.scans);
    whole["commits"] = rounded(sums.commits);
    whole["failures"] = rounded(sums.failures);
    whole["first-time"] = timed.empty() ? json::value() : time_value(timed.front().first);
    whole["last-time"] = timed.empty() ? json::value() : time_value(timed.back().last);
    whole["planning-nanoseconds"] = rounded(sums.planning * 1e9);
    whole["result-files"] = rounded(sums.files);
    whole["result-bytes"] = rounded(sums.bytes);
    whole["retries"] = rounded(sums.retries);
    whole["problems"] = std::move(problems);
    whole["shapes-by-planning"] =
        shape_array(all.shapes().top(&shape_totals::seconds, top.value_or(10)));
    whole["shapes-by-bytes"] =
        shape_array(all.shapes().top(&shape_totals::bytes, top.value_or(10)));
    return json::serialize(whole);
}

} // namespace explain
