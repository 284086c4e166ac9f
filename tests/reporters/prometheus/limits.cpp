#include "harness/heard_errors.hpp"
#include "scrape.hpp"

TEST_CASE("tables beyond the limit share an overflow series, and nothing is lost") {
    const harness::heard_errors heard;
    prometheus::Registry registry;
    const im::prometheus_reporter reporter{
        registry, {.all_series = true, .attributes = {.operation = false}, .max_tables = 2}};
    reporter.report(harness::full_scan("only scanned"));
    for (int i = 0; i < 100; ++i) reporter.report(harness::commit_leaving(i, std::to_string(i)));
    reporter.report(harness::commit_leaving(9, "0"));

    CHECK(scrape(registry, "iceberg_commit_records_added_total") ==
          samples{{table_label("0"), 2}, {R"(otel_metric_overflow="true")", 99}});
    CHECK(scrape(registry, "iceberg_commit_records_total") == samples{{table_label("0"), 9}});
    REQUIRE(heard.messages().size() == 1);
    CHECK(heard.messages()[0].starts_with("prometheus: more than max-tables (2)"));
}

TEST_CASE("one table's schema ids are bounded too") {
    prometheus::Registry registry;
    const im::prometheus_reporter reporter{registry};
    im::scan_report scan{.table_name = "t"};
    scan.metrics.set(im::scan_metric::result_data_files, 1);
    for (scan.schema_id = 0; scan.schema_id < 100; ++scan.schema_id) reporter.report(scan);
    const samples files = scrape(registry, "iceberg_scan_result_data_files_total");
    CHECK(files.size() == 65);
    CHECK(files.at(table_label("t") + R"(,otel_metric_overflow="true")") == 36);
}

TEST_CASE("10,000 commits to one table keep the number of series flat") {
    prometheus::Registry registry;
    const im::prometheus_reporter reporter{registry, {.all_series = true}};
    im::commit_report commit = harness::full_commit();
    for (int i = 1; i <= 10'000; ++i) {
        commit.snapshot_id = commit.sequence_number = i;
        reporter.report(commit);
    }
    std::size_t series = 0;
    for (const auto& family : registry.Collect()) series += family.metric.size();
    CHECK(series == 30);
}
