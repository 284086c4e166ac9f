#pragma once

#include <icemetrics/record/declared.hpp>
#include <icemetrics/record/detail/cell_layout.hpp>
#include <icemetrics/record/detail/custom_tally.hpp>
#include <icemetrics/record/detail/declarations.hpp>
#include <icemetrics/record/detail/timing.hpp>
#include <icemetrics/record/fwd.hpp>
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
/// counts, which is an `operation_counts` or a `local_counts`.
template <class Handle, metrics_context Context, metric_enum Metric>
class recorder {
public:
    /// Adds to a counter; for a timer, `n` is one timing in nanoseconds.
    template <integer Integer = int>
    [[gnu::always_inline]] constexpr void add(Metric metric, Integer n = 1) const noexcept {
        count(metric_amount<Metric>{metric, static_cast<std::int64_t>(n)});
    }

    /// Adds one timing to a timer. Recording the operation's own duration replaces its clock.
    template <class Rep, class Period>
    constexpr void record(Metric timer, std::chrono::duration<Rep, Period> elapsed) const noexcept {
        add(timer, to_nanoseconds(elapsed));
    }

    /// Records the life of the returned object, or the time until its `stop()`.
    [[nodiscard]] constexpr auto time(Metric timer) const noexcept { return start_timing(timer); }

    /// Adds to a declared counter, with no lock and no look-up.
    template <integer Integer = int>
    [[gnu::always_inline]] constexpr void
    add([[maybe_unused]] const declared_counter<Context>& counter,
        [[maybe_unused]] Integer n = 1) const noexcept {
        if constexpr (Context::counts)
            if (const auto& to = self().target())
                put_declared<false>(*to, declared_access::handle(counter),
                                    static_cast<std::int64_t>(n));
    }

    template <class Rep, class Period>
    constexpr void
    record([[maybe_unused]] const declared_timer<Context>& timer,
           [[maybe_unused]] std::chrono::duration<Rep, Period> elapsed) const noexcept {
        if constexpr (Context::counts)
            if (const auto& to = self().target()) put(*to, timer, to_nanoseconds(elapsed));
    }

    [[nodiscard]] constexpr auto time(const declared_timer<Context>& timer) const noexcept {
        return start_timing(timer);
    }

    /// Adds to a counter of the engine's own. This looks the name up, on a scan or commit under a
    /// lock: for a hot loop, declare the counter.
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

    /// Makes the additions of `event(cells)`, for which the thread's cells are found once.
    template <class Event>
    [[gnu::always_inline]] constexpr void count([[maybe_unused]] Event event) const noexcept {
        if constexpr (Context::counts)
            if (const auto& to = self().target()) to->add_all(event);
    }

    /// A name that the table has means that metric, so that no key is written twice. A timer must
    /// be in nanoseconds.
    static void put_named(auto& to, std::string_view name, const custom_metric& more) noexcept {
        const auto metric = metric_named<Metric>(name);
        if (!metric)
            to.add_custom(name, more);
        else if (is_timer(*metric) != more.timer.has_value())
            raise_wrong_kind(name);
        else if (!more.other_unit.empty())
            raise_wrong_unit(name);
        else if (more.timer)
            to.add_all(metric_timings<Metric>{*metric, *more.timer});
        else
            put(to, *metric, more.counter->value);
    }

private:
    constexpr auto start_timing([[maybe_unused]] const auto& timer) const noexcept {
        if constexpr (Context::counts) {
            auto finish = [to = self().target(), timer = timer](std::chrono::nanoseconds elapsed) {
                put(*to, timer, std::int64_t{elapsed.count()});
            };
            return timing<typename Context::clock_type, decltype(finish)>{self().enabled(),
                                                                          std::move(finish)};
        } else {
            return no_timing{};
        }
    }

    static void put(auto& to, Metric metric, std::int64_t n) noexcept {
        to.add_all(metric_amount<Metric>{metric, n});
    }

    static void put(auto& to, const declared_timer<Context>& timer,
                    std::int64_t nanoseconds) noexcept {
        put_declared<true>(to, declared_access::handle(timer), nanoseconds);
    }

    static void put(auto& to, std::string_view name, std::int64_t nanoseconds) noexcept {
        put_named(to, name, {.timer = timer_result{1, time_unit::nanoseconds, nanoseconds}});
    }

    static void put(auto& to, std::string_view name, counter_result counted) noexcept {
        put_named(to, name, {.counter = counted});
    }

    template <bool Timer>
    [[gnu::always_inline]] static void put_declared(auto& to, const declared_handle& handle,
                                                    std::int64_t n) noexcept {
        const std::uint64_t cell = handle.cell - to.first_declared_cell();
        if (cell >= declared_cell_count) [[unlikely]]
            return put_without_cells<Timer>(to, handle, n);
        to.add_all_declared(declared_amount<Timer>{static_cast<std::size_t>(cell), n});
    }

    /// The first use of a declared metric, and every use of one that can have no cells here.
    template <bool Timer>
    [[gnu::noinline]] static void put_without_cells(auto& to, const declared_handle& handle,
                                                    std::int64_t n) noexcept {
        if (!handle.declared || to.ended()) return;
        if (to.open_cells_for(handle))
            to.add_all_declared(declared_amount<Timer>{
                static_cast<std::size_t>(handle.cell % declared_cell_count), n});
        else
            put_named(to, handle.declared->what.name, handle.declared->what.with(n, 1));
    }
};

} // namespace icemetrics::detail
