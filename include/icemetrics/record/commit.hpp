#pragma once

#include <icemetrics/record/detail/operation.hpp>
#include <icemetrics/record/detail/recorder.hpp>
#include <icemetrics/record/detail/table_state.hpp>

#include <utility>

namespace icemetrics {

/// One commit with all its tries, from `table::start_commit` to `finish`. Its metrics come from
/// the snapshot summary given there; an engine that has none can `add` them instead.
///
/// - `add`, `record`, `time`: see `detail::recorder`
/// - `enabled`, `stop_timer`, `finish`, `fail`: see `detail::operation`
///
/// It keeps its table and reporter alive. Default-constructed or moved from, it is inert;
/// destroyed unfinished, it reports nothing.
template <metrics_context Context>
class [[maybe_unused]] commit : public detail::recorder<commit<Context>, Context, commit_metric>,
                                public detail::operation<Context, commit_metric> {
    using operation = detail::operation<Context, commit_metric>;

public:
    constexpr commit() noexcept = default;

    /// Counts a try; call it before each one, the first included. Without it `attempts` is absent.
    constexpr void attempt() const noexcept { this->add(commit_metric::attempts); }

private:
    friend table<Context>;
    friend detail::recorder<commit, Context, commit_metric>;

    explicit commit(typename operation::state_pointer state) noexcept
        : operation(std::move(state)) {}
};

} // namespace icemetrics
