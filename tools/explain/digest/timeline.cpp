#include "timeline.hpp"

#include <algorithm>
#include <array>
#include <cstddef>

namespace explain {

period& period::operator+=(const period& more) noexcept {
    first = std::min(first, more.first);
    last = std::max(last, more.last);
    for (const auto sum : {&period::scans, &period::files, &period::bytes, &period::delete_files,
                           &period::timed_scans, &period::planning, &period::log_planning,
                           &period::log_planning_squared, &period::commits, &period::committing,
                           &period::retries, &period::failures})
        this->*sum += more.*sum;
    table_files = std::max(table_files, more.table_files);
    if (more.slowest > slowest) {
        slowest = more.slowest;
        slowest_place = more.slowest_place;
    }
    return *this;
}

void timeline::add(const period& report) {
    constexpr std::size_t most_periods = 150; // a day has 144 of ten minutes
    ++reports_;
    const std::int64_t start = index_of(report.first, length_) * length_;
    const auto at = std::ranges::lower_bound(periods_, start, {}, &period::first);
    if (at != periods_.end() && at->first < start + length_)
        *at += report;
    else
        periods_.insert(at, report);
    while (periods_.size() > most_periods) widen();
}

void timeline::widen() {
    length_ = longer_than(length_);
    std::size_t kept = 0;
    for (std::size_t next = 1; next < periods_.size(); ++next) {
        if (index_of(periods_[next].first, length_) == index_of(periods_[kept].first, length_))
            periods_[kept] += periods_[next];
        else
            periods_[++kept] = periods_[next];
    }
    periods_.resize(kept + 1);
}

std::int64_t timeline::longer_than(std::int64_t length) noexcept {
    constexpr std::array<std::int64_t, 12> round{2,    10,   30,   60,     300,    600,
                                                 1800, 3600, 7200, 21'600, 43'200, 86'400};
    const auto next = std::ranges::upper_bound(round, length);
    return next != round.end() ? *next : 2 * length;
}

void timelines::add(const operation& done, period report) {
    report.first = report.last =
        done.time ? std::chrono::floor<std::chrono::seconds>(*done.time).time_since_epoch().count()
                  : done.number;
    (done.time ? by_time : by_order).add(report);
}

} // namespace explain
