#pragma once

#include <icemetrics/support/deadline.hpp>

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>

namespace icemetrics::detail {

/// Tells workers that closing has begun and when their time is up. Thread-safe.
class closing_signal {
public:
    using clock = deadline::clock;

    void finish_by(deadline until) noexcept {
        const std::lock_guard lock{mutex_};
        end_ = until.when();
        changed_.notify_all();
    }

    void carry_on() noexcept {
        const std::lock_guard lock{mutex_};
        end_.reset();
    }

    /// Empty until closing begins; not positive once the time is up.
    [[nodiscard]] std::optional<std::chrono::milliseconds> time_left() const noexcept {
        const std::lock_guard lock{mutex_};
        if (!end_) return std::nullopt;
        return std::chrono::ceil<std::chrono::milliseconds>(*end_ - clock::now());
    }

    [[nodiscard]] bool is_closing() const noexcept { return time_left().has_value(); }

    [[nodiscard]] bool is_over() const noexcept {
        const auto left = time_left();
        return left && left->count() <= 0;
    }

    /// Returns false as soon as it is known that the time will be up first.
    bool sleep_until(deadline wake) noexcept {
        std::unique_lock lock{mutex_};
        return !changed_.wait_until(lock, wake.when(),
                                    [&] { return end_ && *end_ <= wake.when(); });
    }

private:
    mutable std::mutex mutex_;
    std::condition_variable changed_;
    std::optional<clock::time_point> end_;
};

} // namespace icemetrics::detail
