#pragma once

#include <chrono>

namespace icemetrics {

/// When to give up waiting: a point on the steady clock, or a duration from now.
/// Anything beyond a year from now counts as a year, so that no wait overflows.
class deadline {
public:
    using clock = std::chrono::steady_clock;

    template <class Rep, class Period>
    deadline(std::chrono::duration<Rep, Period> from_now) noexcept
        : when_(clock::now() + bounded(from_now)) {}

    deadline(clock::time_point when) noexcept : when_(clock::now() + longest) {
        if (when < when_) when_ = when;
    }

    [[nodiscard]] clock::time_point when() const noexcept { return when_; }
    operator clock::time_point() const noexcept { return when_; }

private:
    static constexpr std::chrono::hours longest{365 * 24};

    static clock::duration bounded(std::chrono::duration<double> wait) noexcept {
        if (wait > longest) return longest;
        return wait.count() > 0 ? std::chrono::duration_cast<clock::duration>(wait)
                                : clock::duration::zero();
    }

    clock::time_point when_;
};

} // namespace icemetrics
