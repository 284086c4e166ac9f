#pragma once

#include <icemetrics/record/detail/cell_layout.hpp>
#include <icemetrics/record/detail/custom_tally.hpp>
#include <icemetrics/record/detail/operation_state.hpp>
#include <icemetrics/record/detail/table_state.hpp>
#include <icemetrics/record/scan_events.hpp>
#include <icemetrics/record/storage/plain_storage.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

namespace icemetrics {

namespace detail {

/// A local's counts, on their way to a scan.
struct local_tally : plain_storage::cells<cell_layout<scan_metric>::size> {
    void add_custom(std::string_view name, const custom_metric& more) noexcept {
        custom.add(name, more);
    }

    void add_to(auto& scan) const noexcept {
        const auto totals = read();
        for (std::size_t cell = 0; cell < totals.size(); ++cell)
            if (totals[cell] != 0) scan.add(cell, totals[cell]);
        for (const auto& [name, total] : custom.totals()) scan.add_custom(name, total);
    }

    custom_tally custom;
};

} // namespace detail

/// One worker's part of a scan, with a scan's `add`, `record`, `time` and events. It counts in
/// plain integers, and adds them to the scan when it is destroyed or assigned to.
///
/// For one thread at a time, though not always the same one. It may outlive its scan or a move of
/// it; if it is still open at `finish`, its counts are left out. It must not move during a `time`.
template <metrics_context Context>
class [[maybe_unused]] local : public detail::scan_events<local<Context>, Context> {
public:
    local() noexcept = default;

    local(local&& other) noexcept
        : scan_(std::move(other.scan_)), tally_(std::move(other.tally_)) {}

    local& operator=(local&& other) noexcept {
        if (this == &other) return *this;
        merge();
        scan_ = std::move(other.scan_);
        tally_ = std::move(other.tally_);
        return *this;
    }

    ~local() { merge(); }

    /// Whether counts can still reach a report.
    [[nodiscard]] bool enabled() const noexcept { return scan_ && !scan_->ended(); }

private:
    using state = detail::operation_state<Context, scan_metric>;
    friend scan<Context>;
    friend detail::recorder<local, Context, scan_metric>;

    explicit local(std::shared_ptr<state> of) noexcept : scan_(std::move(of)) {}

    // Never null, even when inert: an add that nobody reads is cheaper than a branch.
    [[nodiscard]] detail::local_tally* target() const noexcept { return &tally_; }

    void merge() const noexcept {
        if (enabled()) tally_.add_to(*scan_);
    }

    std::shared_ptr<state> scan_;
    mutable detail::local_tally tally_;
};

/// With counting compiled out: an empty type.
template <metrics_context Context>
    requires(!Context::counts)
class [[maybe_unused]] local<Context> : public detail::scan_events<local<Context>, Context> {
public:
    constexpr local() noexcept = default;
    constexpr local(local&&) noexcept = default;
    constexpr local& operator=(local&&) noexcept = default;

    [[nodiscard]] static constexpr bool enabled() noexcept { return false; }
};

} // namespace icemetrics
