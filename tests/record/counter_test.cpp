#include "harness/core.hpp"

#include <cstdint>
#include <type_traits>

static_assert(std::is_empty_v<im::counter<>> && std::is_empty_v<im::timer<>>);

static_assert([] {
    im::counter<im::plain_storage> files;
    files.add();
    files.add(41U);
    return files.value();
}() == 42);

static_assert([] {
    im::counter<> files;
    im::timer<> waits;
    files.add(7);
    auto timing = waits.time();
    waits.record(1s);
    return files.value() + waits.count();
}() == 0);

TEST_CASE_TEMPLATE("a counter sums integers of any type", Storage, COUNTING_STORAGES) {
    im::counter<Storage, im::unit::bytes> size;
    size.add(std::size_t{5'000'000'000});
    size.add(short{-2});
    size.add();
    CHECK(size.result() == im::counter_result{im::unit::bytes, 4'999'999'999});
    CHECK(im::counter<Storage>{}.result().unit == im::unit::count);
    CHECK(im::counter<Storage, im::unit::undefined>{}.result().unit == im::unit::undefined);
}

TEST_CASE_TEMPLATE("a counter wraps around as Java's does", Storage, COUNTING_STORAGES) {
    im::counter<Storage> count;
    count.add(INT64_MAX);
    count.add(1);
    CHECK(count.value() == INT64_MIN);
}

TEST_CASE_TEMPLATE("a timer sums scoped and supplied timings", Storage, COUNTING_STORAGES) {
    im::timer<Storage, manual_clock> waits;
    {
        const auto scope = waits.time();
        manual_clock::advance(3ms);
    }
    waits.record(std::chrono::duration<double>{0.5});
    CHECK(waits.count() == 2);
    CHECK(waits.total() == 503ms);
}

TEST_CASE("a timing counts once, however it is stopped or moved") {
    im::timer<im::plain_storage, manual_clock> waits;
    {
        auto first = waits.time();
        manual_clock::advance(1ms);
        auto second = std::move(first);
        second.stop();
        manual_clock::advance(1ms);
        second.stop();
    }
    CHECK(waits.result() == im::timer_result{1, im::time_unit::nanoseconds, 1'000'000});
}

TEST_CASE("a no-op timer reads no clock") {
    const std::int64_t reads = manual_clock::reads;
    im::timer<im::noop_storage, manual_clock> waits;
    waits.time().stop();
    CHECK(manual_clock::reads == reads);
}

TEST_CASE("a timer's total converts from any unit, and saturates") {
    CHECK(im::timer_result{1, im::time_unit::microseconds, 7}.total() == 7us);
    CHECK(im::timer_result{1, im::time_unit::minutes, -7}.total() == -7min);
    CHECK(im::timer_result{1, im::time_unit::days, 2}.total() == 48h);
    CHECK(im::timer_result{1, im::time_unit::days, 106'752}.total().count() == INT64_MAX);
    CHECK(im::timer_result{1, im::time_unit::hours, INT64_MIN}.total().count() == INT64_MIN);
}

namespace {

/// A policy of a user's: it counts every add twice.
struct doubling_storage {
    template <std::size_t N>
    struct cells : im::plain_storage::cells<N> {
        void add(std::size_t index, std::int64_t n) noexcept {
            im::plain_storage::cells<N>::add(index, 2 * n);
        }
    };
};

} // namespace

TEST_CASE("a user's storage policy backs a scan") {
    static_assert(!im::storage_policy<int>);
    const kept<doubling_storage> metrics;
    const auto scan = metrics.table("t").start_scan();
    scan.add(scan_metric::dvs, 4);
    CHECK(finished(scan, metrics).metrics[scan_metric::dvs] == 8);
}
