#include "harness/heard_errors.hpp"
#include "scrape.hpp"

#include <algorithm>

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

TEST_CASE("a declared metric whose name is taken or unusable has no series, and is told of once") {
    const harness::heard_errors heard;
    prometheus::Registry registry;
    const im::context<im::atomic_storage, im::prometheus_reporter> metrics{
        im::prometheus_reporter{registry, {.attributes = {false, false, false}}}};
    const std::vector<std::string> names{"cache-hits", "Cache_Hits", "cache-hits-total", "é",
                                         std::string(101, 'x')};
    for (int round = 0; round < 2; ++round) {
        const auto scan = metrics.table("t").start_scan();
        for (const std::string& name : names) scan.add(metrics.declare_counter(name), name.size());
        scan.add(metrics.declare_counter("negative"), -1);
        scan.record(metrics.declare_timer("cache hits"), std::chrono::seconds{1});
        scan.finish([] { return im::scan_info{}; });
    }
    CHECK(scrape(registry, "iceberg_scan_custom_cache_hits_total") == samples{{"", 20}});
    CHECK(scrape(registry, "iceberg_scan_custom_negative_total").empty());
    REQUIRE(heard.messages().size() == 5);
    CHECK(heard.messages()[0] ==
          R"(prometheus: "Cache_Hits" has no series: another declared metric's has the same name)");
}

TEST_CASE("declared metrics have at most 64 series") {
    const harness::heard_errors heard;
    prometheus::Registry registry;
    const im::context<im::atomic_storage, im::prometheus_reporter> metrics{
        im::prometheus_reporter{registry}};
    const auto commit = metrics.table("t").start_commit();
    for (int i = 0; i < 300; ++i) commit.add(metrics.declare_counter("n" + std::to_string(i)), i);
    commit.finish([] { return im::commit_info{}; });
    CHECK(std::ranges::count_if(registry.Collect(), [](const auto& family) {
              return family.name.starts_with("iceberg_commit_custom_");
          }) == 64);
    CHECK(scrape(registry, "iceberg_commit_custom_n40_total").begin()->second == 40);
    CHECK(heard.messages().at(0).ends_with("has no series: 64 declared metrics have one already"));
}
