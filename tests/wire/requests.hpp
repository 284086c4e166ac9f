#pragma once

#include <icemetrics/json.hpp>

#include <boost/json/parse.hpp>
#include <doctest/doctest.h>

#include <cstdlib>
#include <fstream>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace im = icemetrics;

inline std::string scan_request(std::string_view filter, std::string_view metrics = "{}") {
    return R"({"report-type":"scan-report","table-name":"t","snapshot-id":1,"filter":)" +
           std::string{filter} +
           R"(,"schema-id":0,"projected-field-ids":[],"projected-field-names":[],"metrics":)" +
           std::string{metrics} + '}';
}

inline im::parsed_report accepted(std::string_view json) {
    auto report = im::parse_report(json);
    REQUIRE_MESSAGE(report.has_value(), report.error().message());
    return *std::move(report);
}

inline im::scan_report accepted_scan(std::string_view json) {
    return std::get<im::scan_report>(accepted(json));
}

inline im::filter accepted_filter(std::string_view json) {
    const auto filter = im::parse_filter(json);
    REQUIRE_MESSAGE(filter.has_value(), filter.error().message());
    return *filter;
}

/// Empty if the request is accepted.
inline std::string refusal(std::string_view json, const im::read_limits& limits = {}) {
    return im::parse_report(json, limits).error().message();
}

inline std::string rewritten(std::string_view json) {
    const im::parsed_report report = accepted(json);
    if (const auto* scan = std::get_if<im::scan_report>(&report)) return im::to_json(*scan);
    return im::to_json(std::get<im::commit_report>(report));
}

inline boost::json::value dom(std::string_view json) {
    boost::json::parse_options options;
    options.max_depth = 200;
    return boost::json::parse(json, {}, options);
}

struct wire_case {
    std::string name;
    std::string json;
    std::string java;
};

inline std::vector<wire_case> wire_cases(const std::string& set) {
    const char* fixtures = std::getenv("ICEMETRICS_FIXTURES");
    REQUIRE(fixtures != nullptr);
    std::ifstream file{fixtures + ("/wire/" + set + ".jsonl")};
    std::vector<wire_case> cases;
    for (std::string line; std::getline(file, line);) {
        const boost::json::value row = dom(line);
        const auto text = [&row](const char* key) { return std::string{row.at(key).as_string()}; };
        cases.push_back({text("name"), text("json"), text("java")});
    }
    REQUIRE(!cases.empty());
    return cases;
}
