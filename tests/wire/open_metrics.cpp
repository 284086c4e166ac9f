#include "requests.hpp"

TEST_CASE("unknown metrics keep their order, their units and their values") {
    const std::string request = scan_request(
        "true", R"({"z":{"unit":"Rows","value":-9223372036854775808},)"
                R"("a":{"count":2,"time-unit":"days","total-duration":9223372036854775807},)"
                R"("m":{"count":1,"time-unit":"ticks","total-duration":5}})");
    CHECK(rewritten(request) == request);
    const im::scan_report report = accepted_scan(request);
    CHECK(report.metrics["z"] == INT64_MIN);
    CHECK(!report.metrics["m"]); // ticks are no known number of nanoseconds
}

TEST_CASE("the name of an extra metric may mean something else to another client") {
    for (const char* metrics :
         {R"({"result-data-records":{"unit":"rows","value":4}})",
          R"({"result-data-records":{"count":1,"time-unit":"seconds","total-duration":4}})"}) {
        const std::string request = scan_request("true", metrics);
        CHECK(rewritten(request) == request);
        CHECK(!accepted_scan(request).metrics[im::scan_metric::result_data_records]);
    }
    CHECK(rewritten(scan_request("true", R"({"result-data-records":4})")) == scan_request("true"));
}

TEST_CASE("of two metrics with one name, only the last is read") {
    const auto report = accepted_scan(
        scan_request("true", R"({"dvs":null,"dvs":{"unit":"count","value":2},)"
                             R"("x":{"unit":"count","value":1},"x":{"unit":"count","value":3}})"));
    CHECK(report.metrics[im::scan_metric::dvs] == 2);
    CHECK(report.metrics["x"] == 3);
}
