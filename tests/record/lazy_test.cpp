// Scans that are lazy, watched, cancelled or spread over machines.
#include "harness/core.hpp"
#include "harness/heard_errors.hpp"

#include <atomic>
#include <optional>
#include <stdexcept>
#include <utility>

namespace {

/// A file list as DuckDB's Iceberg extension has it, instrumented as docs/integrating.md advises.
class lazy_file_list {
public:
    lazy_file_list(const im::table<kept<>>& table, int manifests, im::filter pushed = {})
        : table_(table), manifests_(manifests), filter_(std::move(pushed)) {}

    lazy_file_list(const lazy_file_list&) = delete;
    lazy_file_list& operator=(const lazy_file_list&) = delete;

    ~lazy_file_list() {
        scan_.finish([&] { return im::scan_info{.filter = filter_}; });
    }

    lazy_file_list push_down(im::filter more) {
        scan_.discard();
        return {table_, manifests_, filter_ && std::move(more)};
    }

    /// Plans until there are so many files, one in each manifest. False if there are fewer.
    bool reach(int files) {
        if (!std::exchange(started_, true)) {
            scan_ = table_.start_scan();
            scan_.manifests_listed(im::content::data, manifests_);
        }
        for (; planned_ < files && planned_ < manifests_; ++planned_) {
            const auto step = scan_.time(scan_metric::total_planning_duration);
            manual_clock::advance(1ms);
            scan_.manifest_scanned(im::content::data);
            scan_.task_planned({.size_in_bytes = 4096});
        }
        return planned_ >= files;
    }

    void open_file() const {
        manual_clock::advance(1s);
        scan_.deletes_applied(
            {{.size_in_bytes = 10}, {.size_in_bytes = 20}, {.size_in_bytes = 30}});
    }

private:
    im::table<kept<>> table_;
    im::scan<kept<>> scan_;
    int manifests_;
    im::filter filter_;
    int planned_ = 0;
    bool started_ = false;
};

} // namespace

TEST_CASE("DuckDB's order of calls gives one report, with the deletes that came after the list") {
    const kept<> metrics;
    {
        lazy_file_list bound{metrics.table("t"), 100};
        bound.reach(7); // for the cardinality
        lazy_file_list filtered = bound.push_down(im::filter::not_null("a"));
        lazy_file_list executed = filtered.push_down(im::filter::not_null("b"));
        CHECK(!executed.reach(1000)); // for the progress bar
        for (int file = 0; file < 100; ++file) executed.open_file();
    }
    CHECK(metrics.reporter().size() == 1);
    const auto report = only_report<im::scan_report>(metrics.reporter());
    CHECK(report.filter == (im::filter::not_null("a") && im::filter::not_null("b")));
    CHECK(report.metrics[scan_metric::result_data_files] == 100);
    CHECK(report.metrics[scan_metric::result_delete_files] == 300);
    CHECK(report.metrics[scan_metric::total_delete_file_size_in_bytes] == 6000);
    CHECK(report.metrics[scan_metric::total_planning_duration] == 100'000'000);
}

TEST_CASE_TEMPLATE("deletes count the same with their task and after it", Storage,
                   COUNTING_STORAGES) {
    const kept<Storage> metrics;
    const std::vector<im::planned_delete> deletes{{100, 0}, {9000, 5, 40}, {7}};
    const auto together = metrics.table("t").start_scan();
    together.task_planned({.size_in_bytes = 1}, deletes);
    together.task_planned({.size_in_bytes = 1}, deletes);

    const auto apart = metrics.table("t").start_scan();
    apart.add(scan_metric::result_data_files, 2);
    apart.add(scan_metric::total_file_size_in_bytes, 2);
    apart.deletes_applied(deletes);
    apart.deletes_applied({});
    apart.local().deletes_applied(std::vector<std::size_t>{0, 1, 2},
                                  [&](std::size_t at) { return deletes[at]; });
    CHECK(apart.so_far() == together.so_far());
    CHECK(apart.so_far()[scan_metric::total_delete_file_size_in_bytes] == 294);
    CHECK(apart.so_far()[scan_metric::result_delete_records] == 10);
}

TEST_CASE("an event counts on the thread on which the engine's code leaves it") {
    // As after a fiber has moved: the additions come after the last of the engine's code.
    const kept<> metrics;
    const auto scan = metrics.table("t").start_scan();
    scan.task_planned({.size_in_bytes = 1}, std::vector{1, 2}, [&](int size) {
        CHECK(scan.so_far()[scan_metric::result_data_files] == 0);
        CHECK(scan.so_far()[scan_metric::result_delete_files] == 0);
        return im::planned_delete{size};
    });
    CHECK(scan.so_far()[scan_metric::result_delete_files] == 2);
}

TEST_CASE("a counter that is absent until fed is there when its amounts cancel out") {
    const auto scan = kept<>{}.table("t").start_scan();
    CHECK(!scan.so_far().contains(scan_metric::result_data_records));
    scan.add(scan_metric::result_data_records, 5);
    scan.local().add(scan_metric::result_data_records, -5);
    CHECK(scan.so_far()[scan_metric::result_data_records] == 0);
}

TEST_CASE("a discarded scan or commit reports nothing, whatever follows") {
    const kept<> metrics;
    const harness::heard_errors heard;
    const auto scan = metrics.table("t").start_scan();
    const auto commit = metrics.table("t").start_commit();
    const auto open = scan.local();
    scan.add(scan_metric::dvs, 2);
    scan.discard();
    commit.discard();
    CHECK(!scan.enabled());
    scan.add(scan_metric::dvs);
    scan.fail("late", any_scan);
    scan.finish(any_scan);
    commit.finish(any_commit);
    CHECK(metrics.reporter().size() == 0);
    CHECK(scan.so_far()[scan_metric::dvs] == 2);
    CHECK(heard.messages() ==
          std::vector<std::string>{
              "t: a local was still open when the scan ended, so its counts are missing"});
}

TEST_CASE("so_far is what the report would hold, and after the end what it held") {
    const kept<> metrics{{.unsupported = {scan_metric::dvs}}};
    const auto hits = metrics.declare_counter("hits");
    const auto scan = metrics.table("t").start_scan();
    const auto count = [&] {
        scan.file_skipped(im::content::data);
        scan.add(hits);
        scan.add("named");
        manual_clock::advance(2ms);
    };
    count();
    CHECK(scan.so_far()[scan_metric::skipped_data_files] == 1);
    CHECK(scan.so_far()[scan_metric::total_planning_duration] == 2'000'000);
    CHECK(!scan.so_far().contains(scan_metric::dvs));
    count();
    const im::metric_map<scan_metric> before = scan.so_far();
    CHECK(finished(scan, metrics).metrics == before);
    count();
    CHECK(scan.so_far() == before);
    CHECK(before["hits"] == 2);
    CHECK(before["named"] == 2);

    const auto commit = metrics.table("t").start_commit();
    commit.attempt();
    CHECK(commit.so_far()[commit_metric::attempts] == 1);
    commit.finish([] { return im::commit_info{.summary = {{"added-records", "8"}}}; });
    CHECK(commit.so_far()[commit_metric::added_records] == 8);

    CHECK(im::scan<kept<>>{}.so_far() == im::metric_map<scan_metric>{});
    CHECK(im::to_json(im::scan<im::context<>>{}.so_far()) == "{}");
}

TEST_CASE("a reporter that keeps nothing is enough for a scan to be watched") {
    const im::context<im::plain_storage, im::chain<im::any_reporter, im::in_memory_reporter>>
        metrics{im::chain{im::any_reporter{}, im::in_memory_reporter{0}}};
    const auto scan = metrics.table("t").start_scan();
    scan.add(scan_metric::dvs);
    CHECK(scan.so_far()[scan_metric::dvs] == 1);
}

TEST_CASE_TEMPLATE("a watcher sees the counts rise while workers count and the scan ends", Storage,
                   THREAD_SAFE_STORAGES) {
    const kept<Storage> metrics;
    const auto hits = metrics.declare_counter("hits");
    const auto scan = metrics.table("t").start_scan();
    std::atomic<bool> over{false};
    int falls = 0;
    std::thread watcher{[&] {
        for (std::int64_t last = 0; !over; std::this_thread::yield()) {
            const auto now = scan.so_far();
            const std::int64_t sum = *now[scan_metric::result_data_files] + now["hits"].value_or(0);
            falls += sum < std::exchange(last, sum);
        }
    }};
    on_threads(3, [&](int) {
        for (int i = 0; i < 3000; ++i) {
            scan.task_planned({.size_in_bytes = 2});
            scan.add(hits);
        }
    });
    const im::scan_report report = finished(scan, metrics);
    over = true;
    watcher.join();
    CHECK(falls == 0);
    CHECK(report.metrics[scan_metric::total_file_size_in_bytes] == 18'000);
    CHECK(report.metrics["hits"] == 9000);
}

TEST_CASE("a cancelled scan tells how far it got, with its filter masked") {
    const kept<> metrics;
    const auto scan = metrics.table("prod", {"db"}, "t").start_scan();
    scan.manifests_listed(im::content::data, 9000);
    scan.add(scan_metric::scanned_data_manifests, 4000);
    manual_clock::advance(3s);
    scan.fail("cancelled", [] {
        return im::scan_info{.snapshot_id = 7,
                             .filter = im::filter::eq("id", 1234),
                             .metadata = {{"query-id", "q1"}}};
    });
    const auto failure = only_report<im::failure_report>(metrics.reporter());
    CHECK(metrics.reporter().size() == 1);
    CHECK(failure.duration == 3s);
    CHECK(failure.metadata.get("query-id") == "q1");
    CHECK(!failure.commit);
    CHECK(failure.scan.value().table_name == "prod.db.t");
    CHECK(failure.scan.value().metrics == scan.so_far());
    CHECK(im::to_json(failure) ==
          R"({"report-type":"failure-report","table-name":"prod.db.t","kind":"scan",)"
          R"("reason":"cancelled","attempts":0,"duration-nanoseconds":3000000000,"snapshot-id":7,)"
          R"j("filter":{"type":"eq","term":"id","value":"(4-digit-int)"},"schema-id":0,)j"
          R"("projected-field-ids":[],"projected-field-names":[],"metrics":)" +
              im::to_json(scan.so_far()) + R"(,"metadata":{"query-id":"q1"}})");
    CHECK(scan.so_far()[scan_metric::scanned_data_manifests] == 4000);
}

TEST_CASE("a failure has counts with a callback, whatever that does, and none without") {
    const kept<> metrics;
    const auto failed = [&](auto... describe) {
        metrics.reporter().reset();
        const auto commit = metrics.table("t").start_commit();
        commit.attempt();
        commit.set(commit_metric::added_records, 5);
        commit.fail("conflict", describe...);
        return only_report<im::failure_report>(metrics.reporter());
    };
    CHECK(im::to_json(failed()) ==
          R"({"report-type":"failure-report","table-name":"t","kind":"commit","reason":"conflict",)"
          R"("attempts":1,"duration-nanoseconds":0})");
    const im::failure_report described = failed(any_commit);
    CHECK(described.commit.value().metrics[commit_metric::added_records] == 5);
    CHECK(failed([] { return std::optional<im::commit_info>{}; }) == described);
#ifdef __cpp_exceptions
    CHECK(failed([]() -> im::commit_info { throw std::runtime_error{"no"}; }) == described);
#endif
}

TEST_CASE("a local that is open at the end is a loss, of which the handler hears once") {
    const kept<> metrics;
    const harness::heard_errors heard;
    const auto closed_in_time = metrics.table("fine").start_scan();
    {
        auto first = closed_in_time.local();
        auto second = std::move(first);
        second = closed_in_time.local();
    }
    closed_in_time.finish(any_scan);
    CHECK(heard.messages().empty());

    for (const bool cancelled : {false, true}) {
        const auto scan = metrics.table("t").start_scan();
        const auto open = scan.local();
        open.file_skipped(im::content::data);
        cancelled ? scan.fail("cancelled", any_scan) : scan.finish(any_scan);
        scan.finish(any_scan);
    }
    REQUIRE(heard.messages().size() == 2);
    CHECK(heard.messages()[0].starts_with("t: a local was still open"));
}

TEST_CASE("merging adds counters and timings, and keeps the scan's own duration") {
    const kept<> metrics;
    const auto whole = metrics.table("t").start_scan();
    for (int machine = 0; machine < 3; ++machine) {
        const auto part = metrics.table("t").start_scan();
        for (int manifest = 0; manifest < 10; ++manifest) {
            part.task_planned({.size_in_bytes = 5, .record_count = 0});
            part.record(scan_metric::manifest_read_duration, 1ms);
            part.record("lock-wait", 2ms);
            part.add("spilled", 3, im::unit::bytes);
        }
        manual_clock::advance(1s);
        part.discard();
        whole.merge(part.so_far());
    }
    im::metric_map<scan_metric> foreign;
    foreign.set(scan_metric::manifest_filter_duration, {4, im::time_unit::seconds, 2});
    foreign.set("lock-wait", im::timer_result{1, im::time_unit::milliseconds, 40});
    whole.merge(foreign);

    const auto merged = finished(whole, metrics).metrics;
    const auto ns = im::time_unit::nanoseconds;
    CHECK(merged[scan_metric::total_file_size_in_bytes] == 150);
    CHECK(merged[scan_metric::result_data_records] == 0);
    CHECK(!merged.contains(scan_metric::result_delete_records));
    CHECK(merged.timer(scan_metric::manifest_read_duration) ==
          im::timer_result{30, ns, 30'000'000});
    CHECK(merged.timer(scan_metric::manifest_filter_duration) ==
          im::timer_result{4, ns, 2'000'000'000});
    CHECK(merged.timer("lock-wait") == im::timer_result{31, ns, 100'000'000});
    CHECK(merged.counter("spilled") == im::counter_result{im::unit::bytes, 90});
    CHECK(merged.timer(scan_metric::total_planning_duration) ==
          im::timer_result{1, ns, 3'000'000'000});
}

TEST_CASE("merging refuses what it cannot add up") {
    const harness::heard_errors heard;
    const auto scan = kept<>{}.table("t").start_scan();
    scan.add("a", 1);
    scan.add("b", 1);
    im::metric_map<scan_metric> part;
    part.set("a", im::timer_result{1, im::time_unit::seconds, 1});
    part.set("b", im::custom_metric{.counter = im::counter_result{{}, 5}, .other_unit = "rows"});
    scan.merge(part);
    CHECK(scan.so_far()["a"] == 1);
    CHECK(scan.so_far()["b"] == 1);
    CHECK(heard.messages().size() == 2);
}

TEST_CASE_TEMPLATE("what a retry sets again counts once", Storage, COUNTING_STORAGES) {
    const kept<Storage> metrics;
    const auto staged = metrics.declare_counter("staged", im::unit::bytes);
    const auto commit = metrics.table("t").start_commit();
    commit.add(commit_metric::total_records, 77);
    commit.add(staged, 77);
    for (const int total : {1000, 1050}) {
        commit.attempt();
        commit.set(commit_metric::total_records, total);
        commit.set("total-data-files", total / 10);
        commit.set(commit_metric::removed_records, 1050 - total);
        commit.set("mine", total);
        commit.set(staged, total);
    }
    commit.finish(any_commit);
    commit.set(commit_metric::total_records, 1);
    const auto counts = only_report<im::commit_report>(metrics.reporter()).metrics;
    CHECK(counts[commit_metric::attempts] == 2);
    CHECK(counts[commit_metric::total_records] == 1050);
    CHECK(counts[commit_metric::total_data_files] == 105);
    CHECK(counts[commit_metric::removed_records] == 0);
    CHECK(counts["mine"] == 1050);
    CHECK(counts.counter("staged") == im::counter_result{im::unit::bytes, 1050});
    CHECK(commit.so_far() == counts);
}
