#include <icemetrics/icemetrics.hpp>

#include <doctest/doctest.h>

namespace im = icemetrics;

TEST_CASE("sizes have Spark's units and rounding") {
    const auto size = [](std::int64_t bytes) {
        return fmt::format("{}", im::counter_result{im::unit::bytes, bytes});
    };
    CHECK(size(0) == "0 B");
    CHECK(size(2047) == "2047 B");
    CHECK(size(2048) == "2.0 KiB");
    CHECK(size(2304) == "2.3 KiB");
    CHECK(size(1048576) == "1024.0 KiB");
    CHECK(size(2097152) == "2.0 MiB");
    CHECK(size(19542101197) == "18.2 GiB");
    CHECK(size(INT64_MAX) == "8.0 EiB");
    CHECK(size(INT64_MIN) == "-8.0 EiB");
}

TEST_CASE("durations have three digits, and round into the next unit") {
    const auto time = [](std::int64_t nanos) {
        return fmt::format("{}", im::timer_result{1, im::time_unit::nanoseconds, nanos});
    };
    CHECK(time(0) == "0 ns");
    CHECK(time(999) == "999 ns");
    CHECK(time(1'000) == "1.00 µs");
    CHECK(time(29'449'999) == "29.4 ms");
    CHECK(time(29'450'000) == "29.5 ms");
    CHECK(time(999'499'999) == "999 ms");
    CHECK(time(999'500'000) == "1.00 s");
    CHECK(time(-4'000'000'000) == "-4.00 s");
    CHECK(time(999'500'000'000) == "16 min 40 s");
    CHECK(time(3'599'900'000'000) == "1 h 0 min");
    CHECK(time(INT64_MAX) == "2562047 h 47 min");
    CHECK(fmt::format("{}", im::timer_result{3, im::time_unit::seconds, 17}) ==
          "17.0 s in 3 timings");
}

TEST_CASE("counts are grouped by thousands") {
    const auto count = [](std::int64_t value) {
        return fmt::format("{}", im::counter_result{im::unit::count, value});
    };
    CHECK(count(999) == "999");
    CHECK(count(-100'000) == "-100,000");
    CHECK(count(INT64_MIN) == "-9,223,372,036,854,775,808");
}
