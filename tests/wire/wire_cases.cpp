#include "requests.hpp"

#include <algorithm>
#include <map>

namespace {

std::string wire_case_named(const std::string& set, std::string_view name) {
    const auto cases = wire_cases(set);
    const auto found = std::ranges::find(cases, name, &wire_case::name);
    REQUIRE(found != cases.end());
    return found->json;
}

} // namespace

TEST_CASE("every accepted request is written as Java writes it, plus the metrics that Java drops") {
    for (const auto& [name, json, java] : wire_cases("accept")) {
        INFO(std::string{name});
        const std::string ours = rewritten(json);
        if (java.starts_with("ERROR") || ours == java) continue;

        boost::json::value expected = dom(java);
        boost::json::object& metrics = expected.at("metrics").as_object();
        const std::size_t known_to_java = metrics.size();
        const boost::json::value given = dom(json);
        for (const auto& metric : given.at("metrics").as_object())
            metrics.emplace(metric.key(), metric.value());
        CHECK(metrics.size() > known_to_java);
        CHECK(dom(ours) == expected);
    }
}

TEST_CASE("every request that Java refuses is refused, with a place and a cause") {
    for (const auto& [name, json, java] : wire_cases("reject")) {
        INFO(std::string{name});
        const auto report = im::parse_report(json);
        CHECK(!report.has_value());
        CHECK(!report.error().cause.empty());
        const bool is_no_object = name == "empty-input" || name.starts_with("top-");
        CHECK((is_no_object || !report.error().where.empty()));
    }
}

TEST_CASE("a refusal names the field and the cause") {
    const std::map<std::string, std::string> messages{
        {"empty-input", "there is no JSON text"},
        {"top-array", "must be a JSON object, not an array"},
        {"top-empty-object", "report-type: is missing"},
        {"scan-null-table-name", "table-name: must be a string, not null"},
        {"scan-body-as-commit", "sequence-number: is missing"},
        {"snapshot-id-string", "snapshot-id: must be an integer, not a string"},
        {"snapshot-id-whole-float",
         "snapshot-id: must be an integer, without a fraction or an exponent"},
        {"sequence-number-underflow", "sequence-number: does not fit in 64 bits"},
        {"field-id-overflow", "projected-field-ids[0]: does not fit in 32 bits"},
        {"metadata-number-value", "metadata.k: must be a string, not a number"},
        {"counter-null", "metrics.result-data-files: must be an object, not null"},
        {"counter-bad-unit", "metrics.result-data-files.unit: unknown unit 'rows'"},
        {"timer-given-counter", "metrics.total-planning-duration.count: is missing"},
        {"timer-days-overflow", "metrics.total-planning-duration.total-duration: "
                                "does not fit in 64 bits of nanoseconds"},
        {"filter-unknown-op", "filter.type: unknown operator 'like'"},
        {"filter-unary-with-value", "filter.value: does not belong in is-null"},
        {"filter-and-no-right", "filter.right: is missing"},
        {"filter-transform-no-term", "filter.term.term: is missing"}};
    for (const auto& [name, message] : messages)
        CHECK(refusal(wire_case_named("reject", name)) == message);
}

TEST_CASE("the unsettled cases follow Java, unless that would drop or change data") {
    const std::map<std::string, std::string> refused{
        {"trailing-text", "more text follows the JSON value"},
        {"two-documents", "more text follows the JSON value"},
        {"filter-integer-beyond-int64", "does not fit in 64 bits"},
        {"timer-beyond-int64-nanoseconds", "does not fit in 64 bits of nanoseconds"}};
    for (const auto& [name, json, java] : wire_cases("unsettled")) {
        INFO(std::string{name});
        if (refused.contains(name))
            CHECK(im::parse_report(json).error().cause == refused.at(name));
        else if (name.starts_with("report-type-unknown"))
            CHECK(accepted(json) == im::parsed_report{im::unknown_report{"audit-report"}});
        else
            CHECK(rewritten(json) == java);
    }
}

TEST_CASE("a failure report is read back") {
    const im::failure_report failure{.table_name = "t",
                                     .kind = im::operation_kind::commit,
                                     .reason = "conflict\n",
                                     .attempts = 4,
                                     .duration = std::chrono::seconds{3},
                                     .metadata = {{"query", "7"}}};
    CHECK(accepted(im::to_json(failure)) == im::parsed_report{failure});
    CHECK(refusal(R"({"report-type":"failure-report","table-name":"t","kind":"drop"})") ==
          "kind: unknown kind of operation 'drop'");
}
