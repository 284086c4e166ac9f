#pragma once

#include <icemetrics/reporters/detail/dispatch.hpp>
#include <icemetrics/reporters/reporter.hpp>
#include <icemetrics/support/deadline.hpp>

#include <atomic>
#include <concepts>
#include <cstddef>
#include <utility>

namespace icemetrics::detail {

/// Holds a reporter and keeps the promise about `close`: once, at the latest on destruction, with
/// no `report` or `flush` during or after it.
///
/// Nobody waits. If calls are under way when `close` comes, the last of them does the closing; so
/// a reporter may close its own context, and a forked child cannot hang here.
template <reporter R>
class closing_reporter {
public:
    template <class... Args>
    explicit closing_reporter(std::in_place_t, Args&&... args)
        : reporter_(std::forward<Args>(args)...) {}

    closing_reporter(const closing_reporter&) = delete;
    closing_reporter& operator=(const closing_reporter&) = delete;
    ~closing_reporter() { close(); }

    [[nodiscard]] R& get() noexcept { return reporter_; }

    template <class Report>
    [[nodiscard]] bool wants() noexcept {
        return detail::wants<Report>(reporter_) && is_open(state_.load(std::memory_order_relaxed));
    }

    /// False if the reporter threw.
    template <class Report>
    bool report(const Report& report) noexcept {
        return unless_closed([&] { return deliver(reporter_, report); });
    }

    bool flush(deadline until) noexcept {
        return unless_closed([&] { return detail::flush(reporter_, until); });
    }

    void close() noexcept {
        if (state_.fetch_or(closed, std::memory_order_acq_rel) == 0) detail::close(reporter_);
    }

private:
    static constexpr std::size_t closed = 1;
    static constexpr std::size_t one_call = 2;

    static constexpr bool is_open(std::size_t state) noexcept { return (state & closed) == 0; }

    bool unless_closed(std::invocable auto call) noexcept {
        std::size_t state = state_.load(std::memory_order_relaxed);
        if constexpr (!closable<R>) {
            return !is_open(state) || call();
        } else {
            do {
                if (!is_open(state)) return true;
            } while (!state_.compare_exchange_weak(state, state + one_call));
            const bool succeeded = call();
            if (state_.fetch_sub(one_call) == one_call + closed) detail::close(reporter_);
            return succeeded;
        }
    }

    R reporter_;
    std::atomic<std::size_t> state_{0};
};

} // namespace icemetrics::detail
