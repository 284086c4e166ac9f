// The example extension inside the real DuckDB.
#include "harness/heard_errors.hpp"
#include "iceberg_files.hpp"
#include "reporters/rest/loopback_server.hpp"

#include <icemetrics/json.hpp>

#include <boost/json/parse.hpp>
#include <doctest/doctest.h>
#include <duckdb.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <mutex>

static_assert(FMT_VERSION < 70000, "this must be DuckDB's own include path");

namespace {

namespace im = icemetrics;
namespace fs = std::filesystem;
using enum im::scan_metric;

const fs::path tables = fs::path{std::getenv("ICEMETRICS_FIXTURES")} / "tables";

std::string files_of(const fs::path& table, const std::string& more = "") {
    return "FROM iceberg_files(" + duckdb::Value{table.string()}.ToSQLString() + more + ")";
}

struct engine {
    engine() { iceberg::load_extension(database, kept); }

    duckdb::unique_ptr<duckdb::MaterializedQueryResult> run(const std::string& sql) {
        auto result = connection.Query(sql);
        REQUIRE_MESSAGE(!result->HasError(), result->GetError());
        return result;
    }

    template <class Report>
    Report take_only() {
        const auto reports = kept.reports<Report>();
        REQUIRE(kept.size() == 1);
        kept.reset();
        return reports.at(0);
    }

    harness::heard_errors heard;
    im::in_memory_reporter kept;
    duckdb::DuckDB database{nullptr};
    duckdb::Connection connection{database};
};

/// `events`, whose manifest lists name each manifest 200 times: 600 data manifests, 5,800 files.
struct engine_with_many_manifests : engine {
    engine_with_many_manifests() {
        fs::copy(tables / "events", table, fs::copy_options::recursive);
        for (const auto& entry : fs::directory_iterator{table / "metadata"}) {
            if (!entry.path().filename().string().starts_with("snap-")) continue;
            std::ifstream in{entry.path(), std::ios::binary};
            const std::string avro{std::istreambuf_iterator<char>{in}, {}};
            // The header and each block end in the same 16 bytes.
            const std::string blocks = avro.substr(avro.find(avro.substr(avro.size() - 16)) + 16);
            std::ofstream out{entry.path(), std::ios::binary | std::ios::app};
            for (int copy = 1; copy < 200; ++copy) out << blocks;
        }
    }

    ~engine_with_many_manifests() { fs::remove_all(table); }

    fs::path table = fs::temp_directory_path() / ("icemetrics-duckdb-" + std::to_string(getpid()));
};

} // namespace

TEST_CASE_FIXTURE(engine, "each scan that Java planned gives its counters, in one report") {
    int compared = 0;
    for (const char* name : {"events", "orders", "readings", "users"}) {
        std::ifstream recorded{tables / name / "scans.jsonl"};
        for (std::string line; std::getline(recorded, line);) {
            const boost::json::object scan = boost::json::parse(line).as_object();
            if (!scan.contains("report") || scan.at("report").is_null()) continue;
            const auto java = boost::json::value_to<im::scan_report>(scan.at("report"));
            const std::string options =
                ", filter := " + duckdb::Value{serialize(scan.at("filter"))}.ToSQLString() +
                ", snapshot := " + serialize(scan.at("snapshot-id"));
            for (const char* threads : {"SET threads = 1", "SET threads = 4"}) {
                CAPTURE(options);
                run(threads);
                const auto rows = run(files_of(tables / name, options))->RowCount();
                const auto ours = take_only<im::scan_report>();
                CHECK(java.metrics[result_data_files] == rows);
                CHECK(ours.snapshot_id == java.snapshot_id);
                for (const im::scan_metric metric : im::all_metrics<im::scan_metric>)
                    if (java.metrics.counter(metric))
                        CHECK(ours.metrics.counter(metric) == java.metrics.counter(metric));
                ++compared;
            }
        }
    }
    CHECK(compared == 2 * 146);
    CHECK(heard.messages().empty());
}

TEST_CASE_FIXTURE(engine_with_many_manifests, "EXPLAIN ANALYZE shows the figures of all threads") {
    run("SET threads = 4");
    const std::string box = run("EXPLAIN ANALYZE SELECT count(*) " +
                                files_of(table, R"(, filter := '{"type":"gt-eq","term":"ts",)"
                                                R"("value":"2024-03-05T00:00:00+00:00"}')"))
                                ->GetValue(1, 0)
                                .ToString();
    const auto counts = take_only<im::scan_report>().metrics;
    CHECK(*counts[scanned_data_manifests] + *counts[skipped_data_manifests] == 600);
    for (const auto& [label, metric] : {std::pair{"Manifests Read: ", scanned_data_manifests},
                                        {"Manifests Pruned: ", skipped_data_manifests},
                                        {"Files Kept: ", result_data_files},
                                        {"Files Pruned: ", skipped_data_files}})
        CHECK_MESSAGE(box.find(label + std::to_string(*counts[metric]) + ' ') != std::string::npos,
                      box);
}

TEST_CASE_FIXTURE(engine, "a plan reports when it runs, and each time that it does") {
    run("EXPLAIN " + files_of(tables / "events"));
    run("PREPARE twice AS " + files_of(tables / "events"));
    CHECK(kept.size() == 0);
    run("EXECUTE twice");
    run("EXECUTE twice");
    const auto reports = kept.reports<im::scan_report>();
    REQUIRE(kept.size() == 2);
    CHECK(reports.at(0).metrics[result_data_files] == 29);
    CHECK(reports.at(1).metrics[result_data_files] == 29);
    CHECK(reports[0].metadata.get("query-id") != reports[1].metadata.get("query-id"));
}

TEST_CASE_FIXTURE(engine_with_many_manifests,
                  "a LIMIT leaves manifests unread, and is no failure") {
    for (const char* threads : {"SET threads = 1", "SET threads = 4"}) {
        run(threads);
        CHECK(run(files_of(table) + " LIMIT 1")->RowCount() == 1);
        const auto counts = take_only<im::scan_report>().metrics;
        CHECK(counts[total_data_manifests] == 600);
        CHECK(counts[scanned_data_manifests] > 0);
        CHECK(counts[scanned_data_manifests] < 600);
    }
    CHECK(heard.messages().empty());
}

TEST_CASE_FIXTURE(engine_with_many_manifests, "progress rises, and an interrupt tells how far") {
    run("SET threads = 1; SET enable_progress_bar = true; SET enable_progress_bar_print = false;"
        "SET progress_bar_time = 0");
    const auto pending = connection.PendingQuery(
        files_of(table, R"(, filter := '{"type":"gt","term":"event_id","value":-1234}')"));
    std::vector<double> seen{0};
    while (seen.back() < 25 && !duckdb::PendingQueryResult::IsResultReady(pending->ExecuteTask()))
        if (const double now = connection.GetQueryProgress(); now > 0 && now != seen.back())
            seen.push_back(now);
    CHECK(seen.size() > 3);
    CHECK(std::ranges::is_sorted(seen));

    connection.Interrupt();
    CHECK(pending->Execute()->GetErrorType() == duckdb::ExceptionType::INTERRUPT);
    const auto failure = take_only<im::failure_report>();
    CHECK(failure.reason == "INTERRUPT Error");
    CHECK(failure.metadata.contains("query-id"));
    const im::scan_report& so_far = failure.scan.value();
    CHECK(so_far.filter == im::filter::gt("event_id", "(4-digit-int)"));
    CHECK(so_far.metrics[total_data_manifests] == 600);
    CHECK(so_far.metrics[scanned_data_manifests] >= 6 * seen.back());
    CHECK(so_far.metrics[scanned_data_manifests] < 600);
    CHECK(heard.messages().empty());
}

TEST_CASE_FIXTURE(engine_with_many_manifests, "a missing manifest is an IO error and a failure") {
    int failures = 0;
    const std::vector<fs::path> paths{fs::directory_iterator{table / "metadata"}, {}};
    for (const fs::path& manifest : paths) {
        if (!manifest.string().ends_with("-m0.avro")) continue;
        fs::rename(manifest, table / "aside");
        const auto result = connection.Query(files_of(table) + " LIMIT 40");
        fs::rename(table / "aside", manifest);
        if (result->HasError()) {
            ++failures;
            CHECK(result->GetErrorType() == duckdb::ExceptionType::IO);
            CHECK(result->GetError().find(manifest.filename()) != std::string::npos);
            const auto counts = take_only<im::failure_report>().scan.value().metrics;
            CHECK(counts[total_data_manifests] == 600);
            CHECK(*counts[scanned_data_manifests] + *counts[scanned_delete_manifests] > 0);
        }
        kept.reset(); // the current snapshot does not list every manifest
    }
    CHECK(failures >= 2);
    CHECK(heard.messages().empty());
}

TEST_CASE_FIXTURE(engine, "a setting sends the reports to a catalog") {
    std::mutex mutex;
    std::vector<std::pair<std::string, std::string>> posted;
    harness::loopback_server catalog{
        [&](const httplib::Request& request, httplib::Response& reply) {
            const std::lock_guard lock{mutex};
            posted.emplace_back(request.path, request.body);
            reply.status = 204;
        }};
    catalog.start();
    {
        duckdb::Connection reporting{database};
        reporting.Query("SET iceberg_metrics_catalog = '" + catalog.uri() + "'");
        reporting.Query(files_of(tables / "events", ", name := 'db.events'"));
    } // which delivers what is queued
    const std::string expected = im::to_json(take_only<im::scan_report>());
    run(files_of(tables / "users")); // another connection, without the setting

    run("SET iceberg_metrics_catalog = 'not a URI'");
    CHECK(
        connection.Query(files_of(tables / "users"))->GetError().find("iceberg_metrics_catalog") !=
        std::string::npos);

    const std::lock_guard lock{mutex};
    REQUIRE(posted.size() == 1);
    CHECK(posted[0].first == "/v1/namespaces/db/tables/events/metrics");
    CHECK(posted[0].second == expected);
}
