#include "scrape.hpp"

#include <limits>
#include <set>
#include <thread>
#include <vector>

using harness::commit_leaving;

TEST_CASE("by default the registry gets the 12 curated series") {
    prometheus::Registry registry;
    const im::prometheus_reporter reporter{registry};
    reporter.report(harness::full_scan());
    reporter.report(harness::full_scan());
    reporter.report(harness::full_commit());
    reporter.report(im::failure_report{});

    std::set<std::string> names;
    for (const auto& family : registry.Collect()) names.insert(family.name.substr(8));
    CHECK(names == std::set<std::string>{
                       "scan_planning_duration_milliseconds", "scan_result_data_files_total",
                       "scan_result_delete_files_total", "scan_data_manifests_scanned_total",
                       "scan_data_manifests_skipped_total", "scan_file_size_bytes_total",
                       "commit_duration_milliseconds", "commit_attempts_total",
                       "commit_records_added_total", "commit_data_files_added_total",
                       "commit_data_files_removed_total", "commit_file_size_added_bytes_total"});
    CHECK(scrape(registry, "iceberg_scan_result_data_files_total") ==
          samples{{R"(iceberg_schema_id="3",iceberg_table_name="db.t")", 202}});
    CHECK(scrape(registry, "iceberg_commit_attempts_total") ==
          samples{{R"(iceberg_operation="append",iceberg_table_name="db.t")", 101}});
}

TEST_CASE("an absent metric has no sample") {
    prometheus::Registry registry;
    im::prometheus_reporter{registry}.report(commit_leaving(5));
    CHECK(scrape(registry, "iceberg_commit_records_added_total").size() == 1);
    CHECK(scrape(registry, "iceberg_commit_attempts_total").empty());
    CHECK(scrape(registry, "iceberg_commit_duration_milliseconds_count").empty());
}

TEST_CASE("the buckets tell apart plans of under a millisecond, and of over a minute") {
    prometheus::Registry registry;
    const im::prometheus_reporter reporter{registry};
    for (const std::int64_t microseconds : {50, 200, 700, 45'000'000, 90'000'000}) {
        im::scan_report scan;
        scan.metrics.set(im::scan_metric::total_planning_duration,
                         {1, im::time_unit::microseconds, microseconds});
        reporter.report(scan);
    }
    std::set<double> cumulative;
    for (const auto& bucket :
         scrape(registry, "iceberg_scan_planning_duration_milliseconds_bucket"))
        cumulative.insert(bucket.second);
    CHECK(cumulative == std::set<double>{1, 2, 3, 4, 5});
}

TEST_CASE("the host's buckets may come in any order") {
    prometheus::Registry registry;
    const std::array bounds{500.0, 50.0, 500.0, std::numeric_limits<double>::quiet_NaN()};
    im::prometheus_reporter{registry, {.attributes = {false, false, false}}, bounds}.report(
        harness::full_commit());
    CHECK(scrape(registry, "iceberg_commit_duration_milliseconds_bucket") ==
          samples{{R"(le="50")", 0}, {R"(le="500")", 1}, {R"(le="+Inf")", 1}});
}

TEST_CASE("a total is that of the latest commit, even if an earlier one is reported after it") {
    prometheus::Registry registry;
    const im::prometheus_reporter reporter{registry, {.all_series = true}};
    const auto after = [&](std::int64_t sequence_number, std::int64_t total) {
        reporter.report(commit_leaving(total, "t", sequence_number));
        return scrape(registry, "iceberg_commit_records_total").at(table_label("t"));
    };
    CHECK(after(1, 100) == 100);
    CHECK(after(3, 300) == 300);
    CHECK(after(2, 200) == 300);
    CHECK(after(1, 7) == 7); // the table was dropped and made again
    CHECK(after(2, 8) == 8);
}

TEST_CASE("a lower sequence number is believed when it comes much later") {
    using namespace std::chrono_literals;
    im::detail::table_totals totals{1};
    const auto records_after = [&](std::int64_t sequence_number, std::chrono::seconds at) {
        const auto* latest =
            totals.take(commit_leaving(sequence_number * 100, "t", sequence_number),
                        std::chrono::steady_clock::time_point{at});
        return *std::max_element(latest->begin(), latest->end());
    };
    CHECK(records_after(9, 0s) == 900);
    CHECK(records_after(2, 59s) == 900);
    CHECK(records_after(3, 61s) == 300);
}

TEST_CASE("properties choose the series and their labels") {
    prometheus::Registry registry;
    im::reporter_registry reporters{im::noop_reporter{}};
    REQUIRE(im::register_prometheus_reporter(reporters, registry));
    const auto reporter = reporters.build({{"metrics-reporter-impl", "prometheus"},
                                           {"iceberg.prometheus.metrics.all-series", "true"},
                                           {"iceberg.prometheus.metrics.attributes", "operation"}});
    reporter->report(commit_leaving(100, "a"));
    reporter->report(commit_leaving(7, "b"));
    reporter->report(commit_leaving(30, "a"));
    CHECK(scrape(registry, "iceberg_commit_records_total") == samples{{"", 37}});
    CHECK(scrape(registry, "iceberg_commit_records_added_total") ==
          samples{{R"(iceberg_operation="append")", 3}});

    const char* const key = "iceberg.prometheus.metrics.max-tables";
    CHECK(im::prometheus_reporter::from_properties({{key, "x"}}, registry).error().where == key);
}

TEST_CASE("a table's name stays text") {
    prometheus::Registry registry;
    im::prometheus_reporter{registry, {.all_series = true}}.report(
        commit_leaving(1, "a\"\n\\é\xFF"));
    CHECK(scrape(registry, "iceberg_commit_records_total") ==
          samples{{table_label("a\\\"\\n\\\\é\uFFFD"), 1}});
}

TEST_CASE("threads and reporters share a registry while it is scraped") {
    prometheus::Registry registry;
    const std::array reporters{im::prometheus_reporter{registry},
                               im::prometheus_reporter{registry}};
    std::vector<std::thread> threads(4);
    for (std::size_t t = 0; t < threads.size(); ++t)
        threads[t] = std::thread{[&, t] {
            for (int i = 0; i < 1'000; ++i)
                reporters[t % 2].report(commit_leaving(i, std::to_string(i % 10)));
        }};
    for (int i = 0; i < 10; ++i)
        CHECK(scrape(registry, "iceberg_commit_records_added_total").size() <= 10);
    for (std::thread& thread : threads) thread.join();
    const samples added = scrape(registry, "iceberg_commit_records_added_total");
    CHECK(added.size() == 10);
    for (const auto& sample : added) CHECK(sample.second == 400);
}

TEST_CASE("a streaming sink's failed partial commits have a series, with no tracing") {
    prometheus::Registry registry;
    const im::context<im::plain_storage, im::prometheus_reporter> metrics{
        im::prometheus_reporter{registry, {.all_series = true}}};
    for (const char* partial : {"true", "false", "true"})
        metrics.table("t").start_commit().fail(
            "timeout", [&] { return im::commit_info{.metadata = {{"partial-commit", partial}}}; });
    std::map<std::string, double> totals;
    for (const auto& family : registry.Collect())
        for (const auto& series : family.metric) totals[family.name] += series.counter.value;
    CHECK(totals == std::map<std::string, double>{{"iceberg_commit_failures_total", 3},
                                                  {"iceberg_commit_failures_partial_total", 2}});
}
