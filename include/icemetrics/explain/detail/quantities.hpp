#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

// Numbers for people, the same in every locale.
namespace icemetrics::detail {

constexpr std::uint64_t magnitude(std::int64_t value) noexcept {
    return value < 0 ? 0 - static_cast<std::uint64_t>(value) : static_cast<std::uint64_t>(value);
}

/// `1,234,567`
inline std::string grouped(std::int64_t value) {
    std::string text = std::to_string(magnitude(value));
    for (std::size_t at = text.size(); at > 3; at -= 3) text.insert(at - 3, 1, ',');
    return value < 0 ? '-' + text : text;
}

/// `1 file`, `2 files`
inline std::string counted(std::int64_t count, std::string_view one, std::string_view many = {}) {
    if (count != 1 && !many.empty()) return fmt::format("{} {}", grouped(count), many);
    return fmt::format("{} {}{}", grouped(count), one, count == 1 ? "" : "s");
}

/// `18.2 GiB`. Units and rounding are Spark's, so that the figure is the one in its UI: a unit is
/// used from twice its size, and ties round up.
inline std::string human_bytes(std::int64_t bytes) {
    const std::uint64_t size = magnitude(bytes);
    std::size_t power = 0;
    while (power < 6 && size >> (10 * power) >= 2048) ++power;
    if (power == 0) return fmt::format("{} B", bytes);
    const std::uint64_t one = std::uint64_t{1} << (10 * power);
    const std::uint64_t tenths = size / one * 10 + (size % one * 10 + one / 2) / one;
    return fmt::format("{}{}.{} {}iB", bytes < 0 ? "-" : "", tenths / 10, tenths % 10,
                       " KMGTPE"[power]);
}

/// A number as `digits`, which are at most 999, times ten to the power of `exponent`.
struct three_digits {
    std::uint64_t digits;
    int exponent = 0;

    /// Rounds to the nearest, ties up.
    explicit constexpr three_digits(std::uint64_t value) noexcept : digits(value) {
        for (; digits >= 10'000; digits /= 10) ++exponent;
        for (; digits >= 1000; digits = (digits + 5) / 10) ++exponent;
    }

    [[nodiscard]] constexpr std::uint64_t value() const noexcept {
        std::uint64_t scaled = digits;
        for (int power = 0; power < exponent; ++power) scaled *= 10;
        return scaled;
    }
};

/// Three digits up to 1,000 seconds, as in `29.4 ms`; then `25 min 3 s` and `2 h 5 min`.
inline std::string human_duration(std::chrono::nanoseconds duration) {
    const std::uint64_t nanos = magnitude(duration.count());
    const std::string_view sign = duration.count() < 0 ? "-" : "";
    const three_digits rounded{nanos};
    if (rounded.exponent > 9) {
        const std::uint64_t seconds = (nanos + 500'000'000) / 1'000'000'000;
        if (seconds < 3600) return fmt::format("{}{} min {} s", sign, seconds / 60, seconds % 60);
        const std::uint64_t minutes = (seconds + 30) / 60;
        return fmt::format("{}{} h {} min", sign, minutes / 60, minutes % 60);
    }
    constexpr std::array<std::string_view, 4> units{"ns", "µs", "ms", "s"};
    const auto unit = static_cast<std::size_t>(rounded.exponent + 2) / 3;
    std::string digits = std::to_string(rounded.digits);
    if (const int whole = rounded.exponent % 3; whole != 0)
        digits.insert(static_cast<std::size_t>(whole), 1, '.');
    return fmt::format("{}{} {}", sign, digits, units[unit]);
}

/// `80%`. Only nothing is 0% and only everything is 100%.
inline std::string percent(double share) {
    if (share > 0 && share < 0.005) return "<1%";
    if (share < 1 && share >= 0.995) return ">99%";
    return fmt::format("{:.0f}%", std::round(share * 100));
}

/// A share from 0 to 1. Only nothing is empty and only everything is full.
inline std::string bar(double share) {
    constexpr long cells = 20;
    const long filled =
        std::clamp(std::lround(share * cells), share > 0 ? 1L : 0L, share < 1 ? cells - 1 : cells);
    std::string text;
    for (long cell = 0; cell < cells; ++cell) text += cell < filled ? "█" : "░";
    return text;
}

} // namespace icemetrics::detail
