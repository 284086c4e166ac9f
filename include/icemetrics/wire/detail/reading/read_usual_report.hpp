#pragma once

#include <icemetrics/wire/detail/reading/field_reader.hpp>
#include <icemetrics/wire/detail/reading/json_document.hpp>
#include <icemetrics/wire/detail/reading/read_report.hpp>
#include <icemetrics/wire/detail/reading/usual_metrics.hpp>
#include <icemetrics/wire/parsed_report.hpp>
#include <icemetrics/wire/read_limits.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>
#include <variant>

namespace icemetrics::detail {

/// Parses the text with its `usual_metrics` cut out. False, with `report` in any state, unless
/// that is certain to give what parsing the whole would; so errors never come from here.
template <builtin_report Report, metric_enum Metric>
bool read_with_usual_metrics(std::string_view json, const read_limits& limits,
                             parsed_report& report) {
    constexpr std::string_view opening = R"(metrics":{)";
    const std::size_t key = json.find(opening);
    if (key == std::string_view::npos) return false;
    const std::string_view before = json.substr(0, key + opening.size());
    const usual_metrics<Metric> usual{json.substr(before.size())};

    std::array<char, 4096> shorter;
    const std::size_t size = before.size() + usual.rest().size();
    if (size > shorter.size() || size == json.size()) return false;
    std::copy(usual.rest().begin(), usual.rest().end(),
              std::copy(before.begin(), before.end(), shorter.begin()));

    json_document document{{shorter.data(), size}, limits};
    if (document.parse()) return false;
    const json_token* metrics = document.root().find("metrics");
    if (!metrics || metrics->key.data() != shorter.data() + key) return false;
    field_reader in{document.root()};
    read_request(in, document.root(), report);
    auto* typed = std::get_if<Report>(&report);
    if (!in.ok() || !typed) return false;
    usual.add_to(typed->metrics);
    return true;
}

inline bool read_usual_report(std::string_view json, const read_limits& limits,
                              parsed_report& report) {
    // What is cut out is not counted, so it must not be able to pass a limit.
    if (json.size() > limits.max_bytes || json.size() > limits.max_values || limits.max_depth < 3)
        return false;
    if (json.starts_with(R"({"report-type":"scan-report")"))
        return read_with_usual_metrics<scan_report, scan_metric>(json, limits, report);
    return json.starts_with(R"({"report-type":"commit-report")") &&
           read_with_usual_metrics<commit_report, commit_metric>(json, limits, report);
}

} // namespace icemetrics::detail
