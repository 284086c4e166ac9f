#pragma once

#include <icemetrics/report/metric_map.hpp>
#include <icemetrics/support/detail/integers.hpp>
#include <icemetrics/support/detail/named_list.hpp>
#include <icemetrics/support/error_handler.hpp>

#include <string_view>

namespace icemetrics::detail {

inline void raise_wrong_kind(std::string_view name) noexcept {
    raise_error(name, "is used both as a counter and as a timer; the value was dropped");
}

/// The running totals of an engine's own counters and timers. A name keeps the kind and the unit
/// of its first use.
class custom_tally {
public:
    void add(std::string_view name, const custom_metric& more) noexcept {
        guarded("custom metric", [&] {
            custom_metric& total = totals_[name];
            if (total.counter && more.counter) {
                total.counter->value = wrapping_add(total.counter->value, more.counter->value);
            } else if (total.timer && more.timer) {
                total.timer->count += more.timer->count;
                total.timer->total_duration =
                    wrapping_add(total.timer->total_duration, more.timer->total_duration);
            } else if (total.counter || total.timer) {
                raise_wrong_kind(name);
            } else {
                total.counter = more.counter;
                total.timer = more.timer;
            }
        });
    }

    [[nodiscard]] const auto& totals() const noexcept { return totals_.entries(); }

private:
    named_list<custom_metric> totals_;
};

} // namespace icemetrics::detail
