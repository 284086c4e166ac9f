#include "harness/heard_errors.hpp"
#include "harness/sample_reports.hpp"
#include "sdk.hpp"

#include <span>

namespace {

struct upstream_series {
    const char* name;
    const char* field;
    const char* kind = "sum";
    const char* unit = "";
};

// Spelled out, so that a slip in the table of metrics shows.
constexpr upstream_series curated[]{
    {"scan.planning.duration", "total-planning-duration", "histogram", "ms"},
    {"scan.result.data_files", "result-data-files"},
    {"scan.result.delete_files", "result-delete-files"},
    {"scan.data_manifests.scanned", "scanned-data-manifests"},
    {"scan.data_manifests.skipped", "skipped-data-manifests"},
    {"scan.file_size.bytes", "total-file-size-in-bytes", "sum", "By"},
    {"commit.duration", "total-duration", "histogram", "ms"},
    {"commit.attempts", "attempts"},
    {"commit.records.added", "added-records"},
    {"commit.data_files.added", "added-data-files"},
    {"commit.data_files.removed", "removed-data-files"},
    {"commit.file_size.added_bytes", "added-files-size-bytes", "sum", "By"}};

constexpr upstream_series the_other_fields[]{
    {"scan.data_manifests.total", "total-data-manifests"},
    {"scan.delete_manifests.total", "total-delete-manifests"},
    {"scan.delete_manifests.scanned", "scanned-delete-manifests"},
    {"scan.delete_manifests.skipped", "skipped-delete-manifests"},
    {"scan.data_files.skipped", "skipped-data-files"},
    {"scan.delete_files.skipped", "skipped-delete-files"},
    {"scan.delete_files.indexed", "indexed-delete-files"},
    {"scan.delete_files.equality", "equality-delete-files"},
    {"scan.delete_files.positional", "positional-delete-files"},
    {"scan.delete_file_size.bytes", "total-delete-file-size-in-bytes", "sum", "By"},
    {"scan.dvs", "dvs"},
    {"commit.data_files.total", "total-data-files", "gauge"},
    {"commit.delete_files.added", "added-delete-files"},
    {"commit.delete_files.removed", "removed-delete-files"},
    {"commit.delete_files.total", "total-delete-files", "gauge"},
    {"commit.delete_files.equality.added", "added-equality-delete-files"},
    {"commit.delete_files.equality.removed", "removed-equality-delete-files"},
    {"commit.delete_files.positional.added", "added-positional-delete-files"},
    {"commit.delete_files.positional.removed", "removed-positional-delete-files"},
    {"commit.dvs.added", "added-dvs"},
    {"commit.dvs.removed", "removed-dvs"},
    {"commit.records.removed", "removed-records"},
    {"commit.records.total", "total-records", "gauge"},
    {"commit.file_size.removed_bytes", "removed-files-size-bytes", "sum", "By"},
    {"commit.file_size.total_bytes", "total-files-size-bytes", "gauge", "By"},
    {"commit.positional_deletes.added", "added-positional-deletes"},
    {"commit.positional_deletes.removed", "removed-positional-deletes"},
    {"commit.positional_deletes.total", "total-positional-deletes", "gauge"},
    {"commit.equality_deletes.added", "added-equality-deletes"},
    {"commit.equality_deletes.removed", "removed-equality-deletes"},
    {"commit.equality_deletes.total", "total-equality-deletes", "gauge"},
    {"commit.manifests.created", "manifests-created"},
    {"commit.manifests.replaced", "manifests-replaced"},
    {"commit.manifests.kept", "manifests-kept"},
    {"commit.manifest_entries.processed", "manifest-entries-processed"}};

constexpr upstream_series our_extras[]{
    {"scan.result.data_records", "result-data-records"},
    {"scan.result.delete_records", "result-delete-records"},
    {"scan.result.uncompacted_data_files", "uncompacted-data-files"},
    {"scan.manifest_read.duration", "manifest-read-duration", "histogram", "ms"},
    {"scan.manifest_filter.duration", "manifest-filter-duration", "histogram", "ms"}};

void check_series(std::map<std::string, sdk::series> found, std::span<const upstream_series> rows) {
    for (const upstream_series& row : rows) {
        const std::string name = row.name, kind = row.kind;
        CAPTURE(name);
        const bool of_scan = name.starts_with("scan.");
        const auto value = of_scan ? harness::full_scan().metrics[row.field]
                                   : harness::full_commit().metrics[row.field];
        const std::string beside_table = of_scan           ? "iceberg.schema.id=3 "
                                         : kind == "gauge" ? ""
                                                           : R"(iceberg.operation="append" )";
        const sdk::series& series = found["iceberg." + name];
        CHECK(series.kind == kind);
        CHECK(series.unit == row.unit);
        CHECK(series.points ==
              sdk::points{{beside_table + R"(iceberg.table.name="db.t")",
                           static_cast<double>(value.value()) / (kind == "histogram" ? 1e6 : 1)}});
    }
}

/// The attributes of a scan's series and of a commit's, under a value of the property.
std::string attributes_under(const std::string& list) {
    const sdk::meters sdk;
    const auto reporter = im::otel_reporter::from_properties(
        {{"iceberg.otel.metrics.attributes", list}}, sdk.provider);
    reporter->report(harness::full_scan());
    reporter->report(harness::full_commit());
    return sdk["iceberg.scan.result.data_files"].begin()->first + '|' +
           sdk["iceberg.commit.attempts"].begin()->first;
}

} // namespace

TEST_CASE("by default there are exactly the 12 curated series") {
    const sdk::meters sdk;
    const im::otel_reporter reporter{sdk.provider};
    reporter.report(harness::full_scan());
    reporter.report(harness::full_commit());
    reporter.report(im::failure_report{.table_name = "db.t"});
    CHECK(sdk.collect().size() == 12);
    check_series(sdk.collect(), curated);
    CHECK_FALSE(reporter.wants<im::failure_report>());
}

TEST_CASE("all-series exports the 47 fields and the extras") {
    const sdk::meters sdk;
    const auto reporter = im::otel_reporter::from_properties(
        {{"iceberg.otel.metrics.all-series", "true"}}, sdk.provider);
    reporter->report(harness::full_scan());
    reporter->report(harness::full_commit());
    static_assert(std::size(curated) + std::size(the_other_fields) == 47);
    CHECK(sdk.collect().size() == 47 + std::size(our_extras));
    check_series(sdk.collect(), curated);
    check_series(sdk.collect(), the_other_fields);
    check_series(sdk.collect(), our_extras);
}

TEST_CASE("failed operations are counted by table, without their reason") {
    const sdk::meters sdk;
    const im::context<im::plain_storage, im::otel_reporter> metrics{
        im::otel_reporter{sdk.provider, {.all_series = true}}};
    metrics.table("t").start_scan().fail("no such file");
    metrics.table("t").start_scan().fail("timed out");
    const auto commit = metrics.table("t").start_commit();
    for (int i = 0; i < 4; ++i) commit.attempt();
    commit.fail("conflict");

    const std::string table = R"(iceberg.table.name="t")";
    CHECK(sdk.collect().size() == 3);
    CHECK(sdk["iceberg.scan.failures"] == sdk::points{{table, 2}});
    CHECK(sdk["iceberg.commit.failures"] == sdk::points{{table, 1}});
    CHECK(sdk["iceberg.commit.failures.attempts"] == sdk::points{{table, 4}});
}

TEST_CASE("durations are fractional milliseconds in any time unit") {
    using enum im::time_unit;
    for (const auto& [unit, ms] : std::map<im::time_unit, double>{{nanoseconds, 0.0003},
                                                                  {microseconds, 0.3},
                                                                  {milliseconds, 300},
                                                                  {seconds, 3e5},
                                                                  {minutes, 1.8e7},
                                                                  {hours, 1.08e9},
                                                                  {days, 2.592e10}}) {
        const sdk::meters sdk;
        im::scan_report scan;
        scan.metrics.set(im::scan_metric::total_planning_duration, {1, unit, 300});
        im::otel_reporter{sdk.provider}.report(scan);
        CHECK(sdk["iceberg.scan.planning.duration"].begin()->second == ms);
    }
}

TEST_CASE("a zero makes a series, but an absent or negative metric does not") {
    const sdk::meters sdk;
    const im::otel_reporter reporter{sdk.provider, {.all_series = true}};
    im::commit_report commit;
    commit.metrics.set(im::commit_metric::added_data_files, 0);
    commit.metrics.set(im::commit_metric::added_records, -1);
    commit.metrics.set(im::commit_metric::total_records, -1);
    commit.metrics.set(im::commit_metric::total_duration, -1);
    reporter.report(commit);
    CHECK(sdk.collect().size() == 1);
    CHECK(sdk["iceberg.commit.data_files.added"].size() == 1);
}

TEST_CASE("the attributes property follows Java's rules") {
    const harness::heard_errors heard;
    for (const char* nothing : {"", "  ", "none", " NoNe ", ","})
        CHECK(attributes_under(nothing) == "|");
    CHECK(attributes_under("table-name") ==
          R"(iceberg.table.name="db.t"|iceberg.table.name="db.t")");
    CHECK(attributes_under(" operation ,, schema-id,") ==
          R"(iceberg.schema.id=3|iceberg.operation="append")");
    CHECK(heard.messages().empty());

    CHECK(attributes_under("Table-Name") == "|");
    CHECK(attributes_under("snapshot-id,schema-id") == "iceberg.schema.id=3|");
    REQUIRE(heard.messages().size() == 2);
    CHECK(heard.messages()[1] == R"(iceberg.otel.metrics.attributes: ignoring "snapshot-id"; )"
                                 "the attributes are table-name, schema-id and operation");
}

TEST_CASE("a wrong value of a property is an error that names it") {
    for (const char* key : {"iceberg.otel.metrics.all-series", "iceberg.otel.metrics.max-tables",
                            "iceberg.otel.metrics.cardinality-limit"})
        CHECK(im::otel_reporter::from_properties({{key, "-1"}}).error().where == key);
}

TEST_CASE("a name that is not UTF-8 is repaired") {
    const sdk::meters sdk;
    const im::otel_reporter reporter{sdk.provider, {.all_series = true}};
    reporter.report(harness::commit_leaving(5, "é\xFF"));
    CHECK(sdk["iceberg.commit.records.total"].contains("iceberg.table.name=\"é\uFFFD\""));
    CHECK(sdk["iceberg.commit.records.added"].begin()->first.ends_with("\"é\uFFFD\""));
}

TEST_CASE("declared metrics have series, and those added by name have none") {
    const sdk::meters sdk;
    const im::context<im::per_thread_storage, im::otel_reporter> metrics{
        im::otel_reporter{sdk.provider, {.attributes = {.schema_id = false, .operation = false}}}};
    const auto cached = metrics.declare_counter("Cached-Data", im::unit::bytes);
    const auto lookups = metrics.declare_timer("cache.lookup");
    for (int i = 0; i < 2; ++i) {
        const auto scan = metrics.table("t").start_scan();
        scan.add(cached, 100);
        scan.local().record(lookups, std::chrono::microseconds{1500});
        scan.add("by-name", 1);
        scan.finish([] { return im::scan_info{}; });
    }
    const auto commit = metrics.table("t").start_commit();
    commit.add(cached, 7);
    commit.finish([] { return im::commit_info{}; });

    auto all = sdk.collect();
    const std::string table = R"(iceberg.table.name="t")";
    CHECK(all.size() == 7 + 3);
    CHECK(all["iceberg.scan.custom.cached_data"].points == sdk::points{{table, 200}});
    CHECK(all["iceberg.scan.custom.cached_data"].unit == "By");
    CHECK(all["iceberg.commit.custom.cached_data"].points == sdk::points{{table, 7}});
    CHECK(all["iceberg.scan.custom.cache_lookup"].points == sdk::points{{table, 3}});
    CHECK(all["iceberg.scan.custom.cache_lookup"].kind == "histogram");
}
