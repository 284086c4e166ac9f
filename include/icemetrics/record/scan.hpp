#pragma once

#include <icemetrics/record/detail/operation.hpp>
#include <icemetrics/record/detail/table_state.hpp>
#include <icemetrics/record/local.hpp>
#include <icemetrics/record/scan_events.hpp>

#include <utility>

namespace icemetrics {

/// The planning of one scan, from `table::start_scan` to `finish`. Any thread that the storage
/// policy allows may count on it, through a const reference.
///
/// - `add`, `record`, `time`: see `detail::recorder`
/// - `manifests_listed` ... `task_planned`: see `detail::scan_events`
/// - `enabled`, `stop_timer`, `finish`, `fail`: see `detail::operation`
///
/// It keeps its table and reporter alive. Default-constructed or moved from, it is inert;
/// destroyed unfinished, it reports nothing.
template <metrics_context Context>
class [[maybe_unused]] scan : public detail::scan_events<scan<Context>, Context>,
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

private:
    friend table<Context>;
    friend detail::recorder<scan, Context, scan_metric>;

    explicit scan(typename operation::state_pointer state) noexcept : operation(std::move(state)) {}
};

} // namespace icemetrics
