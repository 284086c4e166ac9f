#pragma once

#include <icemetrics/record/detail/cell_layout.hpp>
#include <icemetrics/record/detail/custom_tally.hpp>
#include <icemetrics/record/detail/table_state.hpp>
#include <icemetrics/record/detail/timing.hpp>
#include <icemetrics/report/units.hpp>
#include <icemetrics/support/concepts.hpp>
#include <icemetrics/support/detail/integers.hpp>

#include <chrono>
#include <cstdint>
#include <string_view>
#include <utility>

namespace icemetrics::detail {

/// The recording members of scans, commits and locals. None throws, and on an inert handle none
/// does anything. `Handle` supplies `enabled()`, and `target()`: a pointer to what takes the
/// counts.
template <class Handle, metrics_context Context, metric_enum Metric>
class recorder {
public:
    /// Adds to a counter; for a timer, `n` is one timing in nanoseconds.
    template <integer Integer = int>
    [[gnu::always_inline]] constexpr void add([[maybe_unused]] Metric metric,
                                              [[maybe_unused]] Integer n = 1) const noexcept {
        if constexpr (Context::counts)
            if (const auto& to = self().target())
                cell_layout<Metric>::add(*to, metric, static_cast<std::int64_t>(n));
    }

    /// Adds one timing to a timer. Recording the operation's own duration replaces its clock.
    template <class Rep, class Period>
    constexpr void record(Metric timer, std::chrono::duration<Rep, Period> elapsed) const noexcept {
        add(timer, to_nanoseconds(elapsed));
    }

    /// Records the life of the returned object, or the time until its `stop()`.
    [[nodiscard]] constexpr auto time(Metric timer) const noexcept { return start_timing(timer); }

    /// Adds to a counter of the engine's own. This looks the name up, on a scan or commit under a
    /// lock: in a hot loop use a local or a `counter`, and add its value once.
    template <integer Integer = int>
    constexpr void add([[maybe_unused]] std::string_view name, [[maybe_unused]] Integer n = 1,
                       [[maybe_unused]] unit in_unit = unit::count) const noexcept {
        if constexpr (Context::counts)
            if (self().enabled())
                put(*self().target(), name, counter_result{in_unit, static_cast<std::int64_t>(n)});
    }

    /// Adds one timing to a timer of the engine's own.
    template <class Rep, class Period>
    constexpr void
    record([[maybe_unused]] std::string_view name,
           [[maybe_unused]] std::chrono::duration<Rep, Period> elapsed) const noexcept {
        if constexpr (Context::counts)
            if (self().enabled()) put(*self().target(), name, to_nanoseconds(elapsed));
    }

    /// The text of `name` must outlive the returned object.
    [[nodiscard]] constexpr auto time(std::string_view name) const noexcept {
        return start_timing(name);
    }

protected:
    [[nodiscard]] constexpr const Handle& self() const noexcept {
        return static_cast<const Handle&>(*this);
    }

private:
    constexpr auto start_timing([[maybe_unused]] auto timer) const noexcept {
        if constexpr (Context::counts) {
            auto finish = [to = self().target(), timer](std::chrono::nanoseconds elapsed) {
                put(*to, timer, std::int64_t{elapsed.count()});
            };
            return timing<typename Context::clock_type, decltype(finish)>{self().enabled(),
                                                                          std::move(finish)};
        } else {
            return no_timing{};
        }
    }

    static void put(auto& to, Metric timer, std::int64_t nanoseconds) noexcept {
        cell_layout<Metric>::add(to, timer, nanoseconds);
    }

    static void put(auto& to, std::string_view name, std::int64_t nanoseconds) noexcept {
        const timer_result once{1, time_unit::nanoseconds, nanoseconds};
        put_named(to, name, {.timer = once}, nanoseconds);
    }

    static void put(auto& to, std::string_view name, counter_result counted) noexcept {
        put_named(to, name, {.counter = counted}, counted.value);
    }

    /// A name that the table has means that metric, so that no key is written twice.
    static void put_named(auto& to, std::string_view name, const custom_metric& more,
                          std::int64_t value) noexcept {
        const auto metric = metric_named<Metric>(name);
        if (!metric)
            to.add_custom(name, more);
        else if (is_timer(*metric) == more.timer.has_value())
            cell_layout<Metric>::add(to, *metric, value);
        else
            raise_wrong_kind(name);
    }
};

} // namespace icemetrics::detail
