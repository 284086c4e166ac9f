#pragma once

#include <icemetrics/report/metric_map.hpp>
#include <icemetrics/support/detail/integers.hpp>
#include <icemetrics/support/detail/named_list.hpp>
#include <icemetrics/support/error_handler.hpp>

#include <concepts>
#include <string_view>

namespace icemetrics::detail {

/// The running totals of an engine's own counters and timers.
using custom_tally = named_list<custom_metric>;

/// Not an assignment, which is much more code.
[[gnu::cold, gnu::noinline]] inline void copy_tally(const custom_tally& from, custom_tally& to) {
    to = custom_tally{from};
}

inline void raise_wrong_kind(std::string_view name) noexcept {
    raise_error(name, "is used both as a counter and as a timer; the value was dropped");
}

inline void raise_wrong_unit(std::string_view name) noexcept {
    raise_error(name, "is used with two units; the value was dropped");
}

/// A name keeps the kind and the unit of its first use. Timers must be in the same `time_unit`.
void accumulate(std::same_as<custom_tally> auto& totals, std::string_view name,
                const custom_metric& more) noexcept {
    guarded("custom metric", [&] {
        custom_metric& total = totals[name];
        if (!total.counter && !total.timer) {
            total = {more.counter, more.timer, {}, more.declared};
            total.other_unit = more.other_unit; // last, since it may throw
        } else if (total.timer.has_value() != more.timer.has_value()) {
            raise_wrong_kind(name);
        } else if (total.other_unit != more.other_unit) {
            raise_wrong_unit(name);
        } else if (total.counter) {
            total.counter->value = wrapping_add(total.counter->value, more.counter->value);
            total.declared |= more.declared;
        } else {
            total.timer->count = wrapping_add(total.timer->count, more.timer->count);
            total.timer->total_duration =
                wrapping_add(total.timer->total_duration, more.timer->total_duration);
            total.declared |= more.declared;
        }
    });
}

} // namespace icemetrics::detail
