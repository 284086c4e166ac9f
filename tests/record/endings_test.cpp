// What is counted, and what is said, when an operation ends at an awkward moment.
#include "harness/core.hpp"
#include "harness/heard_errors.hpp"

#include <atomic>
#include <utility>

namespace {

struct batching_storage {
    static inline int calls = 0;

    template <std::size_t N>
    struct cells {
        void add(std::size_t index, std::int64_t n) noexcept {
            add_all([&](auto& to) { to.add(index, n); });
        }

        void add_all(auto event) noexcept {
            ++calls;
            event(counts);
        }

        [[nodiscard]] auto read() const noexcept { return counts.read(); }

        im::plain_storage::cells<N> counts;
    };
};

} // namespace

TEST_CASE("a share counts with nobody listening, and never reports") {
    const auto share = im::context<im::per_thread_storage>{}.table("t").start_share();
    share.task_planned({.size_in_bytes = 7});
    CHECK(share.so_far()[scan_metric::total_file_size_in_bytes] == 7);

    const kept<> metrics;
    metrics.table("t").start_share().finish(any_scan);
    metrics.table("t").start_share().fail("cancelled", any_scan);
    CHECK(metrics.reporter().size() == 0);
    static_assert(!im::context<>{}.table("t").start_share().enabled());
}

TEST_CASE_TEMPLATE("so_far never falls, though the scan is cancelled while workers count", Storage,
                   THREAD_SAFE_STORAGES) {
    const kept<Storage> metrics;
    for (int round = 0; round < 40; ++round) {
        const auto scan = metrics.table("t").start_scan();
        const auto seen = [&] {
            const auto now = scan.so_far();
            return std::pair{*now[scan_metric::dvs], now["own"].value_or(0)};
        };
        // The callback is where the end lasts longest, so the worker runs there, too.
        std::pair<std::int64_t, std::int64_t> within{}, latest{};
        std::atomic<bool> over{false};
        bool fell = false;
        on_threads(2, [&](int index) {
            if (index == 0) {
                scan.fail("cancelled", [&] {
                    scan.add(scan_metric::dvs);
                    within = seen();
                    return im::scan_info{};
                });
                over = true;
            }
            for (bool last = index == 0; !last;) {
                last = over;
                scan.add(scan_metric::dvs);
                scan.add("own");
                const auto now = seen();
                fell |= now.first < latest.first || now.second < latest.second;
                latest = now;
            }
        });
        CHECK_FALSE(fell);
        CHECK((within == latest));
        CHECK(only_report<im::failure_report>(metrics.reporter()).scan->metrics == scan.so_far());
        metrics.reporter().reset();
    }
}

TEST_CASE_TEMPLATE("a timing that is still running counts up to the end, and once", Storage,
                   COUNTING_STORAGES) {
    const kept<Storage> metrics;
    const auto scan = metrics.table("t").start_scan();
    {
        const auto step = scan.time(scan_metric::total_planning_duration);
        manual_clock::advance(10ms);
    }
    manual_clock::advance(1h); // the consumer's
    im::metric_map<scan_metric> counts;
    {
        const auto step = scan.time(scan_metric::total_planning_duration);
        const auto declared = scan.time(metrics.declare_timer("declared"));
        manual_clock::advance(150ms);
        const auto named = scan.time("named");
        const auto again = scan.time("named");
        manual_clock::advance(50ms);
        counts = finished(scan, metrics).metrics;
        manual_clock::advance(1h);
    }
    CHECK(counts[scan_metric::total_planning_duration] == 210'000'000);
    CHECK(counts["declared"] == 200'000'000);
    CHECK(counts.timer("named") == im::timer_result{2, im::time_unit::nanoseconds, 100'000'000});
    CHECK(scan.so_far() == counts);

    const auto commit = metrics.table("t").start_commit();
    const auto waiting = commit.time("lock-wait");
    manual_clock::advance(3ms);
    commit.fail("timeout", any_commit);
    CHECK(only_report<im::failure_report>(metrics.reporter()).commit->metrics["lock-wait"] ==
          3'000'000);
}

TEST_CASE("a report that lacks an open local's counts says so") {
    const kept<> metrics;
    const harness::heard_errors heard;
    const auto finishing = metrics.table("t").start_scan(),
               failing = metrics.table("t").start_scan();
    const auto first = finishing.local(), second = failing.local();
    CHECK(finished(finishing, metrics).metadata ==
          im::string_map{{"incomplete", "a local was still open"}});
    failing.fail("cancelled", any_scan);
    CHECK(only_report<im::failure_report>(metrics.reporter()).metadata.contains("incomplete"));
    CHECK(heard.messages().size() == 2);

    const auto whole = metrics.table("t").start_scan();
    whole.local().add(scan_metric::dvs);
    CHECK(finished(whole, metrics).metadata.empty());
}

TEST_CASE("a count and bytes are never added up") {
    const kept<> metrics;
    const harness::heard_errors heard;
    const auto scan = metrics.table("t").start_scan();
    const auto spilled = metrics.declare_counter("spilled", im::unit::bytes);
    scan.add("x", 1);
    scan.add("x", 10, im::unit::bytes);
    scan.local().add("x", 100, im::unit::bytes);
    scan.add("spilled", 1);
    scan.add(spilled, 10);
    scan.add(metrics.declare_counter("spilled", im::unit::count), 100);
    scan.add("result-data-files", 1, im::unit::bytes);
    im::metric_map<scan_metric> part;
    part.set(scan_metric::result_data_files, im::counter_result{im::unit::bytes, 10});
    part.set("x", im::counter_result{im::unit::bytes, 1000});
    scan.merge(part);

    const auto counts = scan.so_far();
    CHECK(counts.counter("x") == im::counter_result{im::unit::count, 1});
    CHECK(counts.counter("spilled") == im::counter_result{im::unit::bytes, 10});
    CHECK(counts[scan_metric::result_data_files] == 0);
    REQUIRE(heard.messages().size() == 7);
    CHECK(heard.messages()[0] == "x: is used with two units; the value was dropped");
}

TEST_CASE("threads that bring many new names at once lose no count") {
    const kept<> metrics;
    const auto scan = metrics.table("t").start_scan();
    on_threads(4, [&](int) {
        for (int name = 0; name < 2000; ++name) scan.add(std::to_string(name), name);
    });
    const auto counts = scan.so_far();
    CHECK(counts.custom().size() == 2000);
    int wrong = 0;
    for (int name = 0; name < 2000; ++name) wrong += counts[std::to_string(name)] != 4 * name;
    CHECK(wrong == 0);
}

TEST_CASE("every report that comes after close counts as one error") {
    const kept<> metrics;
    const im::any_reporter shared = im::in_memory_reporter{};
    const im::context<im::plain_storage, im::chain<im::any_reporter, im::in_memory_reporter>> other{
        {shared, im::in_memory_reporter{}}};
    std::vector<im::scan<kept<>>> running(1000);
    for (auto& scan : running) scan = metrics.table("t").start_scan();
    const auto errors_of = [](auto work) {
        const std::uint64_t before = im::error_count();
        for (std::size_t i = 0; i < 500; ++i) work(i);
        return im::error_count() - before;
    };
    metrics.close();
    shared.close();
    CHECK(errors_of([&](std::size_t i) { running[i].finish(any_scan); }) == 500);
    CHECK(errors_of([&](std::size_t i) { running[i].finish(any_scan); }) == 0);
    CHECK(errors_of([&](std::size_t i) { running[500 + i].discard(); }) == 0);
    CHECK(errors_of([&](std::size_t) { metrics.table("t").start_commit().finish(any_commit); }) ==
          500);
    CHECK(errors_of([&](std::size_t) { metrics.report(im::scan_report{}); }) == 500);
    CHECK(errors_of([&](std::size_t) { other.table("t").start_scan().finish(any_scan); }) == 500);
}

TEST_CASE("a storage policy of the engine's own can take a whole event at once") {
    const im::context<batching_storage, im::in_memory_reporter> metrics;
    const auto scan = metrics.table("t").start_scan();
    batching_storage::calls = 0;
    scan.task_planned({.size_in_bytes = 4, .record_count = 1}, {{.size_in_bytes = 5}});
    CHECK(batching_storage::calls == 1);
    CHECK(scan.so_far()[scan_metric::total_delete_file_size_in_bytes] == 5);
}
