#pragma once

#include <icemetrics/explain/detail/quantities.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

namespace icemetrics {

/// Percentiles of any number of durations in bounded memory. Each is kept to three significant
/// digits, which is what an explanation shows; the longest is kept exactly.
class duration_histogram {
public:
    /// A negative duration is left out.
    void add(std::chrono::nanoseconds duration) {
        if (duration.count() < 0) return;
        count_in({detail::three_digits{static_cast<std::uint64_t>(duration.count())}.value(), 1});
        longest_ = (std::max)(longest_, duration);
    }

    duration_histogram& operator+=(const duration_histogram& more) {
        for (const bucket each : more.buckets_) count_in(each);
        longest_ = (std::max)(longest_, more.longest_);
        return *this;
    }

    [[nodiscard]] std::int64_t count() const noexcept { return count_; }

    /// By nearest rank: the shortest duration that `percent` of all do not exceed. Empty with none.
    [[nodiscard]] std::optional<std::chrono::nanoseconds>
    percentile(double percent) const noexcept {
        if (count_ == 0) return std::nullopt;
        const double rank = std::ceil(percent * static_cast<double>(count_) / 100);
        if (rank >= static_cast<double>(count_)) return longest_;
        std::int64_t seen = 0;
        const auto at = std::find_if(buckets_.begin(), buckets_.end() - 1, [&](const bucket& held) {
            return static_cast<double>(seen += held.count) >= rank;
        });
        return (std::min)(longest_, std::chrono::nanoseconds{static_cast<std::int64_t>(at->nanos)});
    }

private:
    struct bucket {
        std::uint64_t nanos;
        std::int64_t count;
    };

    void count_in(bucket more) {
        auto at = std::lower_bound(
            buckets_.begin(), buckets_.end(), more.nanos,
            [](const bucket& held, std::uint64_t wanted) { return held.nanos < wanted; });
        if (at == buckets_.end() || at->nanos != more.nanos)
            at = buckets_.insert(at, {more.nanos, 0});
        at->count += more.count;
        count_ += more.count;
    }

    std::vector<bucket> buckets_; // ascending; at most 900 for each power of ten
    std::int64_t count_ = 0;
    std::chrono::nanoseconds longest_{};
};

} // namespace icemetrics
