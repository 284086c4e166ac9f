#include "harness/core.hpp"
#include "harness/heard_errors.hpp"

#include <algorithm>
#include <optional>
#include <type_traits>

namespace {

static_assert(std::is_empty_v<im::declared_counter<im::context<>>> &&
              std::is_empty_v<im::declared_timer<im::context<>>>);

bool is_declared(const im::metric_map<scan_metric>& metrics, std::string_view name) {
    return std::ranges::any_of(metrics.custom(), [&](const auto& each) {
        return each.first == name && each.second.declared;
    });
}

/// Written to the concept alone, and built on one of ours, whose `add` it must not lose.
struct derived_storage {
    template <std::size_t N>
    struct cells : im::per_thread_storage::cells<N> {
        void add(std::size_t index, std::int64_t n) noexcept {
            im::per_thread_storage::cells<N>::add(index, 2 * n);
        }
    };
};

} // namespace

TEST_CASE_TEMPLATE("declared metrics count on scans, locals and commits", Storage,
                   COUNTING_STORAGES) {
    const kept<Storage> metrics;
    const auto scan = metrics.table("t").start_scan(); // before they are declared
    const auto spilled = metrics.declare_counter("spilled", im::unit::bytes);
    const auto zero = metrics.declare_counter("zero");
    const auto unused = metrics.declare_counter("unused");
    const auto waits = metrics.declare_timer("waits");

    scan.add(spilled, std::size_t{10});
    scan.add(metrics.declare_counter("spilled"), 20);
    scan.add("spilled", 30, im::unit::bytes);
    scan.record(waits, 1ms);
    {
        auto first = scan.local();
        first.add(spilled, 40);
        const auto moved = std::move(first);
        moved.add(zero, 0);
        const auto timing = moved.time(metrics.declare_timer("waits"));
        manual_clock::advance(2ms);
    }
    const auto counts = finished(scan, metrics).metrics;
    CHECK(counts.counter("spilled") == im::counter_result{im::unit::bytes, 100});
    CHECK(counts["zero"] == 0);
    CHECK(!counts["unused"]);
    CHECK(counts.timer("waits") == im::timer_result{2, im::time_unit::nanoseconds, 3'000'000});
    CHECK(is_declared(counts, "spilled"));

    const auto commit = metrics.table("t").start_commit();
    commit.add(unused);
    CHECK(commit.so_far()["unused"] == 1);
    CHECK(!commit.so_far()["spilled"]);
}

TEST_CASE("what comes by name or by merging is declared if its name is") {
    const kept<> metrics;
    const auto hits = metrics.declare_counter("hits");
    im::metric_map<scan_metric> part;
    part.set("hits", im::counter_result{.value = 4});
    part.set("other", im::counter_result{.value = 4});
    const auto scan = metrics.table("t").start_scan();
    scan.merge(part);
    CHECK(is_declared(scan.so_far(), "hits"));
    CHECK(!is_declared(scan.so_far(), "other"));
    scan.add(hits);
    CHECK(scan.so_far()["hits"] == 5);
}

TEST_CASE("threads that declare more metrics than have cells all count correctly") {
    const kept<> metrics;
    const auto scan = metrics.table("t").start_scan();
    on_threads(4, [&](int) {
        const auto local = scan.local();
        for (int i = 0; i < 100; ++i) {
            const auto counter = metrics.declare_counter(std::to_string(i));
            scan.add(counter, i);
            local.add(counter, i);
        }
    });
    const auto counts = finished(scan, metrics).metrics;
    CHECK(counts.custom().size() == 100);
    for (int i = 0; i < 100; ++i) {
        CHECK(counts[std::to_string(i)] == 8 * i);
        CHECK(is_declared(counts, std::to_string(i)));
    }
}

TEST_CASE("a handle of another context, alive or not, counts under its own name") {
    const auto orphan = kept<>{}.declare_counter("orphan");
    const kept<> metrics; // which the allocator would put where that one was
    const kept<> other;
    const auto mine = metrics.declare_counter("mine");
    const auto foreign = other.declare_timer("foreign");
    const auto scan = metrics.table("t").start_scan();
    for (int round = 0; round < 2; ++round) {
        scan.add(orphan, 1);
        scan.local().add(orphan, 1);
        scan.record(foreign, 10ns);
        scan.add(im::declared_counter<kept<>>{}, 1000);
        scan.add(mine, 100);
    }
    const auto counts = finished(scan, metrics).metrics;
    CHECK(counts.custom().size() == 3);
    CHECK(counts["orphan"] == 4);
    CHECK(counts["foreign"] == 20);
    CHECK(counts["mine"] == 200);
}

TEST_CASE("a handle does not keep its context's reporter open") {
    struct closing {
        static void report(const im::scan_report&) {}
        void close() const { *closed = true; }
        bool* closed;
    };
    bool closed = false;
    const auto hits =
        im::context<im::plain_storage, closing>{closing{&closed}}.declare_counter("hits");
    CHECK(closed);
}

TEST_CASE("a declared name of Iceberg's is that metric, and a name has one kind") {
    const kept<> metrics;
    const harness::heard_errors heard;
    const auto scan = metrics.table("t").start_scan();
    scan.add(metrics.declare_counter("dvs"), 3);
    scan.add(metrics.declare_counter("x"), 1);
    scan.record(metrics.declare_timer("x"), 1s);
    CHECK(scan.so_far()[scan_metric::dvs] == 3);
    CHECK(scan.so_far().custom().size() == 1);
    CHECK(scan.so_far()["x"] == 1);
    CHECK(heard.messages() ==
          std::vector<std::string>{"x: is declared both as a counter and as a timer"});
}

TEST_CASE("every count goes through the add of a storage policy of the engine's own") {
    const im::context<derived_storage, im::in_memory_reporter> metrics;
    const auto scan = metrics.table("t").start_scan();
    scan.task_planned({.size_in_bytes = 4}, {{.size_in_bytes = 5}});
    scan.add(metrics.declare_counter("hits"), 6);
    CHECK(scan.so_far()[scan_metric::total_file_size_in_bytes] == 8);
    CHECK(scan.so_far()[scan_metric::total_delete_file_size_in_bytes] == 10);
    CHECK(scan.so_far()["hits"] == 12);
}
