#pragma once

#include <icemetrics/record/detail/operation_state.hpp>
#include <icemetrics/record/detail/operation_traits.hpp>
#include <icemetrics/record/detail/table_state.hpp>

#include <concepts>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

namespace icemetrics::detail {

template <class Describe, class Info>
concept describes = std::invocable<Describe&> &&
                    std::convertible_to<std::invoke_result_t<Describe&>, std::optional<Info>>;

/// The life of a scan or commit: started by a table, ended once, movable in between.
template <metrics_context Context, metric_enum Metric>
class operation {
public:
    constexpr operation() noexcept = default;
    constexpr operation(operation&&) noexcept = default;
    constexpr operation& operator=(operation&&) noexcept = default;

    /// Whether counts can still reach a report; guard costly arguments with it.
    [[nodiscard]] bool enabled() const noexcept
        requires(Context::counts)
    {
        return state_ && !state_->ended();
    }

    [[nodiscard]] static constexpr bool enabled() noexcept
        requires(!Context::counts)
    {
        return false;
    }

    /// Ends the timing now instead of at `finish`; a lazy planner also waits for its consumer.
    /// The first call wins.
    constexpr void stop_timer() const noexcept {
        if constexpr (Context::counts)
            if (state_) state_->stop_timer();
    }

    /// Builds the report and hands it to the reporter, on this thread. `describe` gives a
    /// `scan_info` or `commit_info`, or an empty optional for no report, and is called only if
    /// somebody will read the report. What it throws goes to the error handler.
    ///
    /// The first `finish` or `fail` wins; later ones, later counts and open locals are ignored.
    template <describes<typename operation_traits<Metric>::info> Describe>
    constexpr void finish([[maybe_unused]] Describe&& describe) const noexcept {
        if constexpr (Context::counts)
            if (state_) state_->finish(describe);
    }

    /// Ends the operation with a `failure_report`, which no catalog gets.
    constexpr void fail([[maybe_unused]] std::string_view reason) const noexcept {
        if constexpr (Context::counts)
            if (state_) state_->fail(reason);
    }

protected:
    using state_pointer = shared_if<Context::counts, operation_state<Context, Metric>>;

    explicit operation(state_pointer state) noexcept : state_(std::move(state)) {}
    constexpr ~operation() = default;

    [[nodiscard]] constexpr const state_pointer& target() const noexcept { return state_; }

private:
    [[no_unique_address]] state_pointer state_{};
};

} // namespace icemetrics::detail
