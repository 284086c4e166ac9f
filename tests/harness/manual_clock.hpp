#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>

namespace harness {

/// Moves only when told to, and counts how often it is read.
struct manual_clock {
    using duration = std::chrono::nanoseconds;
    using time_point = std::chrono::time_point<manual_clock, duration>;

    static time_point now() noexcept {
        ++reads;
        return time_point{duration{elapsed.load()}};
    }

    static void advance(duration by) noexcept { elapsed += by.count(); }

    static inline std::atomic<std::int64_t> elapsed{0};
    static inline std::atomic<std::int64_t> reads{0};
};

} // namespace harness
