#include "harness/heard_errors.hpp"
#include "harness/sample_reports.hpp"
#include "sdk.hpp"

#include <thread>

namespace {

using harness::commit_leaving;

constexpr const char* total_records = "iceberg.commit.records.total";

std::string of_table(const std::string& name) {
    return "iceberg.table.name=\"" + name + '"';
}

} // namespace

TEST_CASE("commits that leave 100, 200 and 300 records show 300, whatever their operations") {
    const sdk::meters sdk;
    const im::otel_reporter reporter{sdk.provider, {.all_series = true}};
    for (const auto& [total, operation] :
         std::map<int, std::string>{{100, "append"}, {200, "overwrite"}, {300, "append"}}) {
        im::commit_report commit = commit_leaving(total);
        commit.operation = operation;
        reporter.report(commit);
        CHECK(sdk[total_records] == sdk::points{{of_table("db.t"), total}});
    }
    reporter.report(im::commit_report{.table_name = "db.t"});
    CHECK(sdk[total_records] == sdk::points{{of_table("db.t"), 300}});
    reporter.report(commit_leaving(0));
    CHECK(sdk[total_records] == sdk::points{{of_table("db.t"), 0}});
}

TEST_CASE("10,000 commits to one table keep the number of series flat") {
    const sdk::meters sdk;
    const im::otel_reporter reporter{sdk.provider, {.all_series = true}};
    im::commit_report commit = harness::full_commit();
    for (int i = 1; i <= 10'000; ++i) {
        commit.snapshot_id = commit.sequence_number = i;
        commit.metrics.set(im::commit_metric::total_records, i);
        reporter.report(commit);
        if (i != 1 && i % 2'500 != 0) continue;
        std::size_t points = 0;
        for (const auto& entry : sdk.collect()) points += entry.second.points.size();
        CHECK(points == 30);
    }
    CHECK(sdk[total_records].begin()->second == 10'000);
    CHECK(sdk["iceberg.commit.attempts"].begin()->second == 101 * 10'000);
}

TEST_CASE("without the table's name a gauge is the sum of the tables' latest totals") {
    const sdk::meters sdk;
    const im::otel_reporter reporter{sdk.provider,
                                     {.all_series = true, .attributes = {.table_name = false}}};
    reporter.report(commit_leaving(100, "a"));
    reporter.report(commit_leaving(7, "b"));
    reporter.report(commit_leaving(30, "a"));
    CHECK(sdk[total_records] == sdk::points{{"", 37}});
}

TEST_CASE("tables beyond the limit are counted but have no gauges, with one warning") {
    const harness::heard_errors heard;
    const sdk::meters sdk;
    const im::otel_reporter reporter{sdk.provider, {.all_series = true, .max_tables = 2}};
    for (int i = 0; i < 5; ++i) reporter.report(commit_leaving(i, std::to_string(i)));
    reporter.report(commit_leaving(9, "1"));
    CHECK(sdk[total_records] == sdk::points{{of_table("0"), 0}, {of_table("1"), 9}});
    CHECK(sdk["iceberg.commit.records.added"].size() == 5);
    REQUIRE(heard.messages().size() == 1);
    CHECK(heard.messages()[0].starts_with("otel: more than max-tables (2)"));
}

TEST_CASE("two catalogs' reporters share a provider, and one may go") {
    const sdk::meters sdk;
    const im::otel_reporter staying{sdk.provider, {.all_series = true}};
    staying.report(commit_leaving(1, "a"));
    {
        const im::otel_reporter going{sdk.provider, {.all_series = true}};
        going.report(commit_leaving(2, "b"));
        CHECK(sdk[total_records] == sdk::points{{of_table("a"), 1}, {of_table("b"), 2}});
    }
    staying.report(commit_leaving(3, "a"));
    CHECK(sdk[total_records][of_table("a")] == 3);
    CHECK(sdk["iceberg.commit.records.added"].size() == 2);
}

TEST_CASE("threads report while the SDK collects") {
    const sdk::meters sdk;
    const im::otel_reporter reporter{sdk.provider, {.all_series = true}};
    std::vector<std::thread> threads(4);
    for (std::size_t t = 0; t < threads.size(); ++t)
        threads[t] = std::thread{[&, t] {
            for (int i = 1; i <= 500; ++i) reporter.report(commit_leaving(i, std::to_string(t)));
        }};
    for (int i = 0; i < 50; ++i) CHECK(sdk[total_records].size() <= 4);
    for (std::thread& thread : threads) thread.join();
    for (const char* name : {total_records, "iceberg.commit.records.added"}) {
        CHECK(sdk[name].size() == 4);
        for (const auto& point : sdk[name]) CHECK(point.second == 500);
    }
}
