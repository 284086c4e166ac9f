#include "harness/core.hpp"
#include "harness/heard_errors.hpp"

#include <optional>
#include <stdexcept>
#include <type_traits>

namespace {

template <class... Handles>
constexpr bool move_without_throwing = ((std::is_nothrow_default_constructible_v<Handles> &&
                                         std::is_nothrow_move_constructible_v<Handles> &&
                                         std::is_nothrow_move_assignable_v<Handles>) &&
                                        ...);

template <class C>
constexpr bool are_handles =
    move_without_throwing<im::table<C>, im::scan<C>, im::commit<C>, im::local<C>> &&
    std::is_copy_constructible_v<im::table<C>> && !std::is_copy_constructible_v<im::scan<C>> &&
    !std::is_copy_constructible_v<im::commit<C>> && !std::is_copy_constructible_v<im::local<C>>;

static_assert(are_handles<kept<>> && are_handles<im::context<>>);

} // namespace

TEST_CASE_TEMPLATE("a scan report holds what the engine said", Storage, COUNTING_STORAGES) {
    const kept<Storage> metrics;
    const auto scan = metrics.table("prod", {"sales", "eu.west"}, "orders").start_scan();
    scan.add(scan_metric::total_data_manifests, std::size_t{12});
    manual_clock::advance(5ms);
    scan.finish([] {
        manual_clock::advance(1h);
        return im::scan_info{.snapshot_id = INT64_MAX,
                             .schema_id = 3,
                             .projected_field_ids = {1, 2},
                             .projected_field_names = {"id", "ts"},
                             .filter = im::filter::gt("id", 1234),
                             .metadata = {{"engine", "demo"}}};
    });

    const auto report = only_report<im::scan_report>(metrics.reporter());
    CHECK(report.table_name == "prod.sales.eu.west.orders");
    CHECK(*report.identifier == im::table_identifier{"prod", {"sales", "eu.west"}, "orders"});
    CHECK(report.snapshot_id == INT64_MAX);
    CHECK(report.schema_id == 3);
    CHECK(report.projected_field_ids == std::vector{1, 2});
    CHECK(report.projected_field_names == std::vector<std::string>{"id", "ts"});
    CHECK(report.filter == im::filter::gt("id", "(4-digit-int)"));
    CHECK(report.metadata.get("engine") == "demo");
    CHECK(report.metrics[scan_metric::total_data_manifests] == 12);
    CHECK(report.metrics.timer(scan_metric::total_planning_duration) ==
          im::timer_result{1, im::time_unit::nanoseconds, 5'000'000});
}

TEST_CASE("a table is named by any range of levels, or by a label alone") {
    const kept<> metrics;
    const std::vector<std::string> levels{"a", "b"};
    CHECK(finished(metrics.table("", levels, "t").start_scan(), metrics).table_name == "a.b.t");
    CHECK(finished(metrics.table("c", {}, "t").start_scan(), metrics).table_name == "c.t");
    const im::scan_report by_path = finished(metrics.table("s3://b/t").start_scan(), metrics);
    CHECK(by_path.table_name == "s3://b/t");
    CHECK(by_path.identifier == nullptr);
}

TEST_CASE("a scan reports Iceberg's 17 metrics, zeros included, and extras only when fed") {
    const kept<> metrics;
    const auto scan = metrics.table("t").start_scan();
    scan.add(scan_metric::result_delete_records, 0);
    const im::scan_report report = finished(scan, metrics);
    int zeros = 0;
    for (const scan_metric metric : im::all_metrics<scan_metric>)
        zeros += report.metrics[metric] == 0;
    CHECK(zeros == 18);
    CHECK(report.metrics[scan_metric::result_delete_records] == 0);
    CHECK(!report.metrics[scan_metric::result_data_records]);
    CHECK(!report.metrics[scan_metric::manifest_read_duration]);
}

TEST_CASE("every metric has a cell of its own") {
    const kept<> metrics;
    const auto scan = metrics.table("t").start_scan();
    const auto value_for = [](scan_metric metric) { return 100 + static_cast<int>(metric); };
    for (const scan_metric metric : im::all_metrics<scan_metric>)
        scan.add(metric, value_for(metric));
    const im::scan_report report = finished(scan, metrics);
    for (const scan_metric metric : im::all_metrics<scan_metric>)
        CHECK(report.metrics[metric] == value_for(metric));
}

TEST_CASE("unsupported metrics are left out, and masking can be switched off") {
    const kept<> metrics{im::context_options{
        .unsupported = {scan_metric::dvs, commit_metric::attempts}, .mask_literals = false}};
    const auto scan = metrics.table("t").start_scan();
    scan.add(scan_metric::dvs, 2);
    scan.finish([] { return im::scan_info{.filter = im::filter::eq("id", 7)}; });
    const auto report = only_report<im::scan_report>(metrics.reporter());
    CHECK(!report.metrics[scan_metric::dvs]);
    CHECK(report.metrics[scan_metric::result_data_files] == 0);
    CHECK(report.filter == im::filter::eq("id", 7));
}

TEST_CASE("a context redacts strings, unless it is told to hash them as Java does") {
    const auto reported_under = [](const im::context_options& options) {
        const kept<> metrics{options};
        metrics.table("t").start_scan().finish(
            [] { return im::scan_info{.filter = im::filter::eq("city", "a")}; });
        return only_report<im::scan_report>(metrics.reporter()).filter.values()[0];
    };
    CHECK(reported_under({}) == "(redacted)");
    CHECK(reported_under({.masking = im::masking::as_java}) == "(hash-3c2569b2)");
}

TEST_CASE("the first finish wins") {
    const kept<> metrics;
    const auto scan = metrics.table("t").start_scan();
    CHECK(scan.enabled());
    scan.finish([] { return im::scan_info{.snapshot_id = 1}; });
    CHECK(!scan.enabled());
    scan.add(scan_metric::dvs);
    scan.finish([] { return im::scan_info{.snapshot_id = 2}; });
    scan.fail("too late");
    CHECK(metrics.reporter().size() == 1);
    CHECK(only_report<im::scan_report>(metrics.reporter()).snapshot_id == 1);
}

TEST_CASE("an empty optional, an unfinished scan and an inert one report nothing") {
    const kept<> metrics;
    metrics.table("t").start_scan().finish([] { return std::optional<im::scan_info>{}; });
    metrics.table("t").start_scan().add(scan_metric::dvs);

    const im::scan<kept<>> inert = im::table<kept<>>{}.start_scan();
    CHECK(!inert.enabled());
    inert.add(scan_metric::dvs);
    inert.add("mine");
    inert.local().task_planned({.size_in_bytes = 1});
    inert.time(scan_metric::manifest_read_duration).stop();
    inert.stop_timer();
    inert.finish(any_scan);
    CHECK(metrics.reporter().size() == 0);
}

TEST_CASE("a scan keeps its table and reporter alive") {
    const im::in_memory_reporter memory;
    const auto scan = kept<>{memory}.table(std::string(40, 't')).start_scan();
    scan.finish(any_scan);
    CHECK(only_report<im::scan_report>(memory).table_name == std::string(40, 't'));
}

TEST_CASE("the timing can end early, or be supplied") {
    const kept<> metrics;
    const auto scan = metrics.table("t").start_scan();
    manual_clock::advance(2ms);
    std::int64_t expected = 2'000'000;
    SUBCASE("stop_timer") {
        scan.stop_timer();
        manual_clock::advance(1s);
        scan.stop_timer();
    }
    SUBCASE("supplied in parts") {
        scan.record(scan_metric::total_planning_duration, 30ns);
        const auto part = scan.time(scan_metric::total_planning_duration);
        manual_clock::advance(12ns);
        expected = 42;
    }
    manual_clock::advance(1s);
    CHECK(finished(scan, metrics).metrics.timer(scan_metric::total_planning_duration) ==
          im::timer_result{1, im::time_unit::nanoseconds, expected});
}

TEST_CASE_TEMPLATE("locals and timings survive a move of their scan", Storage, COUNTING_STORAGES) {
    const kept<Storage> metrics;
    auto first = metrics.table("t").start_scan();
    auto local = first.local();
    auto timing = first.time(scan_metric::manifest_read_duration);
    const auto second = std::move(first);

    std::thread{[&] { local.add(scan_metric::dvs, 2); }}.join();
    auto moved = std::move(local);
    moved.add(scan_metric::dvs, 3);
    moved = second.local(); // ends the first
    moved.add(scan_metric::dvs, 100);
    manual_clock::advance(9ns);
    timing.stop();

    const im::scan_report report = finished(second, metrics);
    CHECK(report.metrics[scan_metric::dvs] == 5); // the open local is left out
    CHECK(report.metrics[scan_metric::manifest_read_duration] == 9);
}

TEST_CASE("a local may outlive its scan") {
    const kept<> metrics;
    auto local = metrics.table("t").start_scan().local();
    local.add(scan_metric::dvs);
    local = {};
    CHECK(!local.enabled());
    CHECK(metrics.reporter().size() == 0);
}

TEST_CASE("an engine's own counters and timers go by name") {
    const harness::heard_errors errors;
    const kept<> metrics;
    const auto scan = metrics.table("t").start_scan();
    scan.add("cache-bytes", 10, im::unit::bytes);
    scan.add(std::string{"cache-bytes"}, 5, im::unit::bytes);
    scan.record("lock-wait", 2us);
    {
        const auto local = scan.local();
        const auto waiting = local.time("lock-wait");
        manual_clock::advance(1us);
    }
    scan.add("dvs", 4);
    scan.add("lock-wait", 1);
    scan.record("dvs", 1s);

    const im::scan_report report = finished(scan, metrics);
    CHECK(report.metrics.counter("cache-bytes") == im::counter_result{im::unit::bytes, 15});
    CHECK(report.metrics.timer("lock-wait") ==
          im::timer_result{2, im::time_unit::nanoseconds, 3000});
    CHECK(report.metrics[scan_metric::dvs] == 4);
    CHECK(report.metrics.custom().size() == 2);
    CHECK(!report.metrics["unheard-of"]);
    REQUIRE(errors.messages().size() == 2);
    CHECK(errors.messages()[0].starts_with("lock-wait: is used both as a counter and as a timer"));
}

#ifdef __cpp_exceptions
TEST_CASE("a callback that throws fails neither the engine nor later scans") {
    const harness::heard_errors errors;
    const kept<> metrics;
    const auto scan = metrics.table("t").start_scan();
    const auto describe = []() -> im::scan_info { throw std::runtime_error{"no snapshot"}; };
    static_assert(noexcept(scan.finish(describe)));
    scan.finish(describe);
    CHECK(errors.messages() == std::vector<std::string>{"finish: no snapshot"});
    CHECK(metrics.reporter().size() == 0);
    CHECK(finished(metrics.table("t").start_scan(), metrics).table_name == "t");
}
#endif
