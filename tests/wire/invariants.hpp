#pragma once

#include <icemetrics/icemetrics.hpp>
#include <icemetrics/json.hpp>

#include <boost/json/parse.hpp>

#include <string>
#include <string_view>
#include <variant>

// What holds for every input, whatever it is. The fuzzer searches for a breach, and the suite
// checks the same on seeded mutations. Each function names the first breach, or gives "".
namespace invariants {

namespace im = icemetrics;

inline bool is_printable_lines(std::string text) {
    std::erase(text, '\n');
    return im::printable(text) == text;
}

inline std::string_view of_filter(const im::filter& filter) {
    const im::filter masked = im::mask(filter);
    bool leaks = false;
    im::walk(masked, [&](const im::filter& node, im::walk_step) {
        for (const im::literal& value : node.values())
            leaks |= !value.as_string().starts_with('(') || !value.as_string().ends_with(')');
    });
    if (leaks) return "a literal is not masked";
    if (!im::parse_filter(im::to_json(masked))) return "the masked filter cannot be read";
    const std::string sql = im::to_sql(filter);
    return im::printable(sql) == sql ? "" : "the filter's text is not printable";
}

template <im::builtin_report Report>
std::string_view of_report(const Report& report) {
    if (!is_printable_lines(im::explain(report))) return "the explanation is not printable";
    const std::string json = im::to_json(report);
    const auto again = im::parse_report(im::printable_json(json));
    if (!again) return "what was written cannot be read";
    // Inside a general predicate, a transform in Java's form settles on the second reading.
    if (*again != im::parsed_report{report} && json.find(R"("apply")") == std::string::npos)
        return "what was written reads as another report";
    if constexpr (std::same_as<Report, im::scan_report>) return of_filter(report.filter);
    return "";
}

inline std::string_view of_report(const im::unknown_report&) {
    return "";
}

/// Also at a depth where the reader follows the brackets itself.
inline std::string_view of_syntax(std::string_view text) {
    for (const std::size_t depth : {1U, 40U}) {
        const std::string request = R"({"x":)" + std::string(depth, '[') + std::string{text} +
                                    std::string(depth, ']') + R"(,"report-type":"other"})";
        boost::json::parse_options options;
        options.max_depth = 500;
        boost::system::error_code refused;
        const boost::json::value value = boost::json::parse(request, refused, {}, options);
        if (refused == boost::json::error::too_deep) continue;
        if (im::parse_report(request).has_value() == refused.failed())
            return "Boost.JSON has another verdict on the syntax";
    }
    return "";
}

inline std::string_view of_input(std::string_view text) {
    if (const auto breach = of_syntax(text); !breach.empty()) return breach;
    if (const auto filter = im::parse_filter(text))
        if (const auto breach = of_filter(*filter); !breach.empty()) return breach;

    const auto report = im::parse_report(text);
    // With a blank before it, a report is not taken for one in the usual spelling.
    if (text.starts_with('{')) {
        const auto in_full = im::parse_report(' ' + std::string{text});
        if (report.has_value() != in_full.has_value() || (report && *report != *in_full))
            return "the usual metrics read differently when they are parsed";
    }
    if (report) return std::visit([](const auto& typed) { return of_report(typed); }, *report);
    const std::string message = report.error().message();
    if (report.error().cause.empty()) return "the error has no cause";
    return im::printable(message) == message ? "" : "the error is not printable";
}

} // namespace invariants
