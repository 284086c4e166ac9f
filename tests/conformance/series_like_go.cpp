// The recorded reports give the same series here as in iceberg-go. test_series_with_go.py runs this
// in a folder with the reports, and with the points that tests/oracle/go/series made of them.
#include "reporters/otel/sdk.hpp"

#include <icemetrics/json.hpp>

#include <fstream>
#include <sstream>

namespace {

std::map<std::string, sdk::series> series_of_go() {
    std::map<std::string, sdk::series> all;
    std::ifstream points{"points.tsv"};
    for (std::string line; std::getline(points, line);) {
        std::istringstream cells{line};
        std::array<std::string, 5> cell;
        for (std::string& each : cell) std::getline(cells, each, '\t');
        const auto& [name, kind, unit, attributes, value] = cell;
        all[name].kind = kind;
        all[name].unit = unit;
        all[name].points[attributes] = std::stod(value);
    }
    return all;
}

} // namespace

TEST_CASE(
    "every series has Go's name, unit, attributes and values, but a table's size is a gauge") {
    const sdk::meters meters;
    im::otel_reporter reporter{meters.provider, {.all_series = true}};
    std::ifstream reports{"reports.jsonl"};
    for (std::string line; std::getline(reports, line);) {
        const im::result<im::parsed_report> parsed = im::parse_report(line);
        REQUIRE(parsed);
        if (const auto* scan = std::get_if<im::scan_report>(&*parsed)) reporter.report(*scan);
        if (const auto* commit = std::get_if<im::commit_report>(&*parsed)) reporter.report(*commit);
    }

    const auto ours = meters.collect();
    const auto gos = series_of_go();
    CHECK(gos.size() == 47);
    CHECK(ours.size() == gos.size());
    int gauges = 0;
    for (const auto& each : gos) {
        INFO(each.first);
        const sdk::series& go = each.second;
        const sdk::series& series = ours.at(each.first);
        CHECK(series.unit == go.unit);
        if (series.kind == "gauge" && each.first.find(".total") != std::string::npos) {
            ++gauges;
            continue;
        }
        CHECK(series.kind == go.kind);
        CHECK(series.points.size() == go.points.size());
        for (const auto& point : go.points)
            CHECK(series.points.at(point.first) == doctest::Approx(point.second).epsilon(1e-12));
    }
    CHECK(gauges == 6);
}
