// What a scan that is spread over machines, or that fails, sends and reads.
#include "requests.hpp"

TEST_CASE("partial scans travel as their metrics and add up") {
    const im::context<im::plain_storage, im::in_memory_reporter> metrics;
    const auto whole = metrics.table("t").start_scan();
    for (int machine = 0; machine < 3; ++machine) {
        const auto part = metrics.table("t").start_scan();
        part.task_planned({.size_in_bytes = 5});
        for (int i = 0; i < 10; ++i) part.record("lock-wait", std::chrono::milliseconds{1});
        part.discard();
        const auto read = im::parse_metrics<im::scan_metric>(im::to_json(part.so_far()));
        CHECK(*read == part.so_far());
        whole.merge(*read);
    }
    CHECK(whole.so_far()[im::scan_metric::total_file_size_in_bytes] == 15);
    CHECK(whole.so_far().timer("lock-wait").value().count == 30);
    CHECK(boost::json::value_to<im::metric_map<im::scan_metric>>(
              boost::json::value_from(whole.so_far()))["lock-wait"] == 30'000'000);
}

TEST_CASE("bad metrics name their field") {
    CHECK(im::parse_metrics<im::commit_metric>(R"({"attempts":{"unit":"count"}})").error().where ==
          "metrics.attempts.value");
    CHECK(im::parse_metrics<im::commit_metric>("[]").error().where == "metrics");
    CHECK(!im::parse_metrics<im::commit_metric>("{}", {.max_bytes = 1}));
}

TEST_CASE("a failure reads back with how far it got") {
    const im::context<im::plain_storage, im::in_memory_reporter> metrics;
    const auto scan = metrics.table("t").start_scan();
    scan.add("mine", 4);
    scan.fail("cancelled", [] {
        return im::scan_info{
            .snapshot_id = 7, .filter = im::filter::eq("a", 1), .metadata = {{"q", "1"}}};
    });
    metrics.table("t").start_commit().fail("conflict",
                                           [] { return im::commit_info{.operation = "append"}; });
    const auto failures = metrics.reporter().reports<im::failure_report>();
    REQUIRE(failures.size() == 2);
    for (const im::failure_report& failure : failures) {
        CHECK(failure.scan.has_value() != failure.commit.has_value());
        CHECK(std::get<im::failure_report>(*im::parse_report(im::to_json(failure))) == failure);
    }
}

TEST_CASE("a failure report of the first release reads whole, and is written the same") {
    const std::string released =
        R"({"report-type":"failure-report","table-name":"t","kind":"commit","reason":"conflict",)"
        R"("attempts":4,"duration-nanoseconds":2000,"metadata":{"trace-id":"ab"}})";
    const auto failure = std::get<im::failure_report>(*im::parse_report(released));
    CHECK(!failure.commit);
    CHECK(im::to_json(failure) == released);
}
