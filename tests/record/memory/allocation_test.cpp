#include "harness/allocations.hpp"
#include "harness/core.hpp"

TEST_CASE("under a run-time no-op a scan reads no clock, allocates nothing and builds no report") {
    const im::context<im::per_thread_storage, im::any_reporter, manual_clock> metrics;
    CHECK(metrics.reporter().is_noop());
    const auto table = metrics.table("prod", {"sales"}, "orders");
    const std::int64_t reads = manual_clock::reads;
    bool described = false;
    const harness::allocated used = harness::allocations_of([&] {
        const auto scan = table.start_scan();
        scan.add(scan_metric::dvs);
        scan.add("a name too long for a short string");
        const auto local = scan.local();
        local.add("a name too long for a short string");
        local.time(scan_metric::manifest_read_duration).stop();
        scan.finish([&] {
            described = true;
            return im::scan_info{};
        });
        table.start_commit().fail("a reason too long for a short string");
    });
    CHECK(used.calls == 0);
    CHECK(manual_clock::reads == reads);
    CHECK(!described);
}

TEST_CASE_TEMPLATE("starting and counting a scan allocates once", Storage, COUNTING_STORAGES) {
    const auto table = kept<Storage>{}.table("t");
    const harness::allocated used = harness::allocations_of([&] {
        const auto scan = table.start_scan();
        scan.task_planned({.size_in_bytes = 1}, {{.size_in_bytes = 2}});
        scan.local().file_skipped(im::content::data);
    });
    CHECK(used.calls == 1);
}

TEST_CASE("to_json into a reused buffer allocates nothing") {
    im::scan_report report{.table_name = "prod.sales.orders",
                           .filter = im::filter::eq("a", 0.5) || !im::filter::in("b", {"x", "é"})};
    for (const scan_metric metric : im::all_metrics<scan_metric>) report.metrics.set(metric, 1234);
    std::string buffer = im::to_json(report);
    const harness::allocated used = harness::allocations_of([&] {
        buffer.clear();
        im::append_json(buffer, report);
    });
    CHECK(used.calls == 0);
    CHECK(buffer == im::to_json(report));
}

TEST_CASE("per-thread counts stay exact when a thread gets no memory") {
    im::counter<im::per_thread_storage> count;
    const auto starved = [&](int) {
        harness::refuse_allocations(true);
        for (int i = 0; i < 1000; ++i) count.add();
        harness::refuse_allocations(false);
    };
    on_threads(3, starved); // with no table of threads yet
    on_threads(1, [&](int) { count.add(); });
    on_threads(3, starved);
    CHECK(count.value() == 6001);
}

#ifdef __cpp_exceptions
TEST_CASE("running out of memory loses the report, not the engine") {
    const kept<> metrics;
    const auto table = metrics.table(std::string(40, 't'));
    const auto started = table.start_scan();
    const std::uint64_t errors = im::error_count();

    harness::refuse_allocations(true);
    const bool could_start = table.start_scan().enabled();
    started.add("mine");
    started.finish(any_scan);
    harness::refuse_allocations(false);

    CHECK(!could_start);
    CHECK(im::error_count() - errors == 3);
    CHECK(metrics.reporter().size() == 0);
}
#endif
