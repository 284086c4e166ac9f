#pragma once

#include <icemetrics/reporters/background/delivery_options.hpp>
#include <icemetrics/reporters/background/detail/destination.hpp>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <utility>
#include <vector>

namespace icemetrics::detail {

/// The pending reports, and the books on them. Not thread-safe.
class report_queue {
public:
    struct entry {
        parcel contents;
        courier deliver;
        std::size_t bytes;
        std::uint64_t number; ///< How many reports were accepted before it.
    };

    explicit report_queue(const delivery_options& options)
        : max_reports_(options.max_reports), max_bytes_(options.max_bytes) {
        in_flight_.reserve(options.workers);
    }

    [[nodiscard]] const delivery_stats& stats() const noexcept { return stats_; }
    [[nodiscard]] bool has_waiting() const noexcept { return !waiting_.empty(); }

    [[nodiscard]] bool has_room_for(std::size_t bytes) const noexcept {
        return stats_.pending < max_reports_ && bytes <= max_bytes_ - stats_.pending_bytes;
    }

    /// Whether any of the first `count` accepted reports is still pending.
    [[nodiscard]] bool has_any_of_first(std::uint64_t count) const noexcept {
        return (!in_flight_.empty() && in_flight_.front() < count) ||
               (!waiting_.empty() && waiting_.front().number < count);
    }

    void push(parcel&& contents, courier deliver, std::size_t bytes) {
        waiting_.push_back({std::move(contents), deliver, bytes, stats_.accepted});
        ++stats_.accepted;
        ++stats_.pending;
        stats_.pending_bytes += bytes;
    }

    void count_refusal() noexcept {
        ++stats_.accepted;
        ++stats_.dropped;
    }

    /// The oldest waiting report, which stays pending until it is settled.
    entry take() noexcept {
        entry oldest = std::move(waiting_.front());
        waiting_.pop_front();
        in_flight_.push_back(oldest.number);
        return oldest;
    }

    void settle(std::uint64_t number, std::size_t bytes, delivery_outcome outcome) noexcept {
        std::erase(in_flight_, number);
        --stats_.pending;
        stats_.pending_bytes -= bytes;
        ++(outcome == delivery_outcome::delivered ? stats_.delivered
           : outcome == delivery_outcome::failed  ? stats_.failed
                                                  : stats_.dropped);
    }

    /// Gives the oldest waiting report up, for the caller to destroy with no lock held.
    entry drop() noexcept {
        entry oldest = std::move(waiting_.front());
        waiting_.pop_front();
        settle(oldest.number, oldest.bytes, delivery_outcome::dropped);
        return oldest;
    }

private:
    std::size_t max_reports_;
    std::size_t max_bytes_;
    std::deque<entry> waiting_;
    std::vector<std::uint64_t> in_flight_; // ascending
    delivery_stats stats_;
};

} // namespace icemetrics::detail
