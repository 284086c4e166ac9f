// The short cut over Iceberg's metrics in their usual spelling must never show.
#include "harness/sample_reports.hpp"
#include "requests.hpp"

TEST_CASE("the short cut is taken for a usual report, and not for one after a space") {
    im::scan_report scan = harness::full_scan();
    im::commit_report commit = harness::full_commit();
    scan.metrics.set(im::scan_metric::total_planning_duration, 50); // in nanoseconds, as is usual
    commit.metrics.set(im::commit_metric::total_duration, 50);
    for (const std::string& usual : {im::to_json(scan), im::to_json(commit)}) {
        im::parsed_report read;
        CHECK(im::detail::read_usual_report(usual, {}, read));
        CHECK(read == *im::parse_report(' ' + usual));
        CHECK(!im::detail::read_usual_report(' ' + usual, {}, read));
    }
}

TEST_CASE("a report with no type is read as the assumed one, and errors have kinds") {
    const std::string typed = im::to_json(harness::full_commit());
    const std::string untyped = '{' + typed.substr(typed.find(',') + 1);
    CHECK(*im::parse_report(untyped, {}, "commit-report") ==
          *im::parse_report(typed, {}, "scan-report"));
    CHECK(im::parse_report(untyped).error().kind == im::error_kind::other);
    CHECK(im::parse_report(typed + '}').error().kind == im::error_kind::syntax);
    CHECK(im::parse_report("{").error().kind == im::error_kind::syntax);
    CHECK(im::parse_report(typed, {.max_values = 5}).error().kind == im::error_kind::limit);
}

TEST_CASE("a usual report with any one character changed or dropped reads as it does in full") {
    for (const std::string& usual :
         {im::to_json(im::scan_report{.metrics = *im::parse_metrics<im::scan_metric>(
                                          R"({"total-planning-duration":{"count":1,)"
                                          R"("time-unit":"nanoseconds","total-duration":50},)"
                                          R"("dvs":{"unit":"count","value":20}})")}),
          im::to_json(harness::commit_leaving(100))}) {
        for (std::size_t at = usual.find("metrics") - 2; at < usual.size(); ++at) {
            for (const std::string_view instead : {"", "0", "-", ",", "}", "\"", " ", "."}) {
                const std::string text = std::string{usual}.replace(at, 1, instead);
                CAPTURE(text);
                const auto read = im::parse_report(text);
                const auto in_full = im::parse_report(' ' + text);
                REQUIRE(read.has_value() == in_full.has_value());
                CHECK((read ? *read == *in_full : read.error().cause == in_full.error().cause));
            }
        }
    }
}

TEST_CASE("only the report's own metrics are taken for them") {
    const std::string dvs = R"({"dvs":{"unit":"count","value":7}})";
    const std::string request = scan_request("true");
    for (const std::string& decoy : {R"("other":{"metrics":)" + dvs + "},",
                                     R"("my-metrics":)" + dvs + ",", R"("metrics":)" + dvs + ","}) {
        const std::string text =
            std::string{request}.insert(request.find(R"("table-name")"), decoy);
        CHECK(!accepted_scan(text).metrics.contains(im::scan_metric::dvs));
    }
    for (const auto& [second, last] :
         {std::pair{"3", std::int64_t{3}}, {"9223372036854775807", INT64_MAX}})
        CHECK(accepted_scan(scan_request("true", R"({"dvs":{"unit":"count","value":7},)"
                                                 R"("dvs":{"unit":"count","value":)" +
                                                     std::string{second} + "}}"))
                  .metrics[im::scan_metric::dvs] == last);
}

TEST_CASE("the usual metrics count towards the limits") {
    const std::string text = im::to_json(harness::full_commit());
    CHECK(im::parse_report(text, {.max_depth = 3}));
    CHECK(!im::parse_report(im::to_json(harness::commit_leaving(1)), {.max_depth = 2}));
    CHECK(!im::parse_report(text, {.max_values = 50}));
    CHECK(!im::parse_report(text, {.max_bytes = 1000}));
}
