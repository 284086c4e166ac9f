#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace icemetrics {

/// What a counter counts.
enum class unit : std::uint8_t { count, bytes, undefined };

/// What a timer's total is given in. Timings taken here are always in nanoseconds.
enum class time_unit : std::uint8_t {
    nanoseconds,
    microseconds,
    milliseconds,
    seconds,
    minutes,
    hours,
    days
};

namespace detail {

inline constexpr std::array<std::string_view, 3> unit_names{"count", "bytes", "undefined"};

inline constexpr std::array<std::string_view, 7> time_unit_names{
    "nanoseconds", "microseconds", "milliseconds", "seconds", "minutes", "hours", "days"};

constexpr std::int64_t nanoseconds_in(time_unit one) noexcept {
    constexpr std::int64_t second = 1'000'000'000;
    constexpr std::array<std::int64_t, 7> lengths{
        1, 1'000, 1'000'000, second, 60 * second, 3'600 * second, 86'400 * second};
    return lengths[static_cast<std::size_t>(one)];
}

} // namespace detail

[[nodiscard]] constexpr std::string_view wire_name(unit of) noexcept {
    return detail::unit_names[static_cast<std::size_t>(of)];
}

[[nodiscard]] constexpr std::string_view wire_name(time_unit of) noexcept {
    return detail::time_unit_names[static_cast<std::size_t>(of)];
}

/// A counter, as it is reported.
struct counter_result {
    icemetrics::unit unit = icemetrics::unit::count;
    std::int64_t value = 0;

    friend bool operator==(const counter_result&, const counter_result&) = default;
};

/// A timer, as it is reported: `count` timings that together took `total_duration` time units.
struct timer_result {
    std::int64_t count = 0;
    icemetrics::time_unit time_unit = icemetrics::time_unit::nanoseconds;
    std::int64_t total_duration = 0;

    /// The total whatever its unit; it saturates at about 292 years.
    [[nodiscard]] constexpr std::chrono::nanoseconds total() const noexcept {
        const std::int64_t length = detail::nanoseconds_in(time_unit);
        if (total_duration > INT64_MAX / length) return std::chrono::nanoseconds{INT64_MAX};
        if (total_duration < INT64_MIN / length) return std::chrono::nanoseconds{INT64_MIN};
        return std::chrono::nanoseconds{total_duration * length};
    }

    friend bool operator==(const timer_result&, const timer_result&) = default;
};

} // namespace icemetrics
