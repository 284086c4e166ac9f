#pragma once

#include <icemetrics/record/detail/operation.hpp>
#include <icemetrics/record/detail/scan_recorder.hpp>
#include <icemetrics/record/detail/table_state.hpp>
#include <icemetrics/record/local.hpp>

#include <cstddef>
#include <utility>

namespace icemetrics {

/// The planning of one scan, from `table::start_scan` to `finish`. Any thread that the storage
/// policy allows may count on it, through a const reference.
///
///     auto scan = orders.start_scan();
///     scan.manifest_scanned(content::data);
///     scan.task_planned({.size_in_bytes = 4096});
///     scan.finish([&] { return scan_info{.snapshot_id = id}; });
///
/// Beside the members below it has these, which docs/api.md gives in one place:
///
/// - events: `manifests_listed`, `manifest_scanned`, `manifest_skipped`, `file_skipped`,
///   `delete_file_indexed`, `task_planned`, `deletes_applied`
/// - any metric: `add`, `record`, `time`
/// - its life: `enabled`, `so_far`, `stop_timer`, `finish`, `fail`, `discard`
///
/// It keeps its table and reporter alive. Default-constructed or moved from, it is inert;
/// destroyed unfinished, it reports nothing.
template <metrics_context Context>
class [[maybe_unused]] scan : public detail::scan_recorder<scan<Context>, Context>,
                              public detail::operation<Context, scan_metric> {
    using operation = detail::operation<Context, scan_metric>;

public:
    constexpr scan() noexcept = default;

    /// Plain integers for one worker, added to this scan when the local ends.
    [[nodiscard]] constexpr icemetrics::local<Context> local() const noexcept {
        if constexpr (Context::counts)
            return icemetrics::local<Context>{this->target()};
        else
            return {};
    }

    /// Adds another scan's counters and timers, the engine's own included, such as its `so_far()`
    /// on another machine. This scan keeps its own duration.
    constexpr void merge([[maybe_unused]] const metric_map<scan_metric>& part) const noexcept {
        if constexpr (Context::counts)
            if (this->enabled()) merge_counts(part);
    }

private:
    friend table<Context>;
    friend detail::recorder<scan, Context, scan_metric>;

    explicit scan(typename operation::state_pointer state) noexcept : operation(std::move(state)) {}

    void merge_counts(const metric_map<scan_metric>& part) const noexcept {
        for (std::size_t i = 0; i < detail::metric_count<scan_metric>; ++i) {
            const auto metric = static_cast<scan_metric>(i);
            if (metric == scan_metric::total_planning_duration) continue;
            if (const auto counter = part.counter(metric);
                counter && this->fits(metric, {.counter = counter}))
                this->add(metric, counter->value);
            if (const auto timer = part.timer(metric))
                this->count(detail::metric_timings<scan_metric>{metric, *timer});
        }
        for (const auto& [name, metric] : part.custom()) {
            if (metric.timer && metric.other_unit.empty()) {
                const timer_result timings{metric.timer->count, time_unit::nanoseconds,
                                           metric.timer->total().count()};
                this->put_named(*this->target(), name,
                                {.timer = timings, .declared = metric.declared});
            } else {
                this->put_named(*this->target(), name, metric);
            }
        }
    }
};

} // namespace icemetrics
