#include "harness/heard_errors.hpp"
#include "harness/sample_reports.hpp"
#include "sdk.hpp"

#include <opentelemetry/version.h>

namespace {

constexpr const char* result_files = "iceberg.scan.result.data_files";
constexpr const char* overflowed = "otel.metric.overflow=true";

/// The series with attributes of their own that an SDK has room for by default.
constexpr std::size_t usual_room = OPENTELEMETRY_VERSION_MINOR < 27 ? 1998 : 1999;

im::scan_report scan_of_one_file(std::size_t table) {
    im::scan_report scan{.table_name = std::to_string(table)};
    scan.metrics.set(im::scan_metric::result_data_files, 1);
    return scan;
}

double total_of(const sdk::points& points) {
    double total = 0;
    for (const auto& point : points) total += point.second;
    return total;
}

} // namespace

TEST_CASE("sums stay exact beyond the SDK's limit, for all reporters of a provider together") {
    const harness::heard_errors heard;
    const sdk::meters sdk;
    const im::otel_reporter staying{sdk.provider};
    std::size_t scans = 0;
    for (int round = 0; round < 5; ++round) {
        const im::otel_reporter going{sdk.provider};
        for (int i = 0; i < 1500; ++i, ++scans)
            (scans % 2 ? staying : going).report(scan_of_one_file(scans % 3000));
        CHECK(total_of(sdk[result_files]) == scans);
    }
    CHECK(sdk[result_files].size() == usual_room + 1);
    CHECK(sdk[result_files].at(overflowed) == 2 * (3000 - usual_room));
    REQUIRE(heard.messages().size() == 1);
    CHECK(heard.messages()[0].starts_with("otel: cardinality-limit (2000) is reached"));
}

TEST_CASE("up to the limit nothing overflows, and each instrument has a limit of its own") {
    const sdk::meters sdk;
    const im::otel_reporter reporter{sdk.provider};
    for (std::size_t table = 0; table < usual_room; ++table)
        reporter.report(scan_of_one_file(table));
    reporter.report(harness::full_scan("another"));
    CHECK(sdk[result_files].size() == usual_room + 1);
    CHECK(sdk[result_files].at(overflowed) == 101);
    CHECK_FALSE(sdk["iceberg.scan.result.delete_files"].contains(overflowed));
}

TEST_CASE("a reporter continues the series and the budget of one that has gone") {
    const sdk::meters sdk;
    const im::string_map properties{{"iceberg.otel.metrics.cardinality-limit", "10"},
                                    {"iceberg.otel.metrics.all-series", "true"}};
    for (std::size_t table = 0; table < 30; ++table)
        im::otel_reporter::from_properties(properties, sdk.provider)
            ->report(scan_of_one_file(table));
    CHECK(total_of(sdk[result_files]) == 30);
    CHECK(sdk[result_files].size() == usual_room - 1989);
}

TEST_CASE("gauges beyond the limit are left out, not mixed up") {
    const harness::heard_errors heard;
    const sdk::meters sdk;
    const im::otel_reporter first{sdk.provider, {.all_series = true, .max_tables = 1500}};
    const im::otel_reporter second{sdk.provider, {.all_series = true, .max_tables = 1500}};
    for (int table = 0; table < 2100; ++table) {
        im::commit_report commit{.table_name = std::to_string(table)};
        commit.metrics.set(im::commit_metric::total_records, 5);
        (table % 2 ? first : second).report(commit);
    }
    CHECK(total_of(sdk["iceberg.commit.records.total"]) == 5 * usual_room);
    CHECK(heard.messages().size() == 1);
}

#if OPENTELEMETRY_VERSION_MINOR >= 27
TEST_CASE("a host that raises the SDK's limit raises ours") {
    using namespace sdk::metrics;
    const sdk::meters sdk;
    const auto config = std::make_shared<AggregationConfig>(5000);
    sdk.provider->AddView(std::make_unique<InstrumentSelector>(InstrumentType::kCounter, "*", ""),
                          std::make_unique<MeterSelector>("icemetrics", "", ""),
                          std::make_unique<View>("", "", AggregationType::kDefault, config));
    const im::otel_reporter reporter{sdk.provider, {.cardinality_limit = 5000}};
    for (std::size_t table = 0; table < 2500; ++table) reporter.report(scan_of_one_file(table));
    CHECK(sdk[result_files].size() == 2500);
}
#endif
