#pragma once

#include <icemetrics/report/any_report.hpp>
#include <icemetrics/support/deadline.hpp>
#include <icemetrics/support/detail/host_needs.hpp>

#include <cstdint>
#include <memory>

namespace icemetrics::detail {

enum class delivery_outcome : std::uint8_t { delivered, failed, dropped };

/// A queued report, with what its destination took from the reporting thread.
struct parcel {
    any_report report;
    std::shared_ptr<void> captured{};
};

/// Where the workers of a `delivery_service` take reports.
class destination {
public:
    virtual ~destination() = default;

    [[nodiscard]] virtual host_needs needs() const noexcept { return host_needs::statics; }

    /// Called on the reporting thread, for what a worker could not get later.
    virtual std::shared_ptr<void> capture(const any_report&) { return nullptr; }

    /// Closing or `exit` has begun: what can be cut short should end by then.
    virtual void finish_by(deadline) noexcept {}
    /// There is no such deadline any more.
    virtual void carry_on() noexcept {}
    /// Tells the error handler now of the failures that it has been summing up.
    virtual void tell_of_failures() noexcept {}

    virtual bool flush(deadline) noexcept { return true; }

    /// Called once. A delivery that overran the deadline may still be under way.
    virtual void close() noexcept = 0;
};

/// Delivers one report. Each queued report has its own, which knows the types of both. It may
/// block, and several workers may be in it at once.
using courier = delivery_outcome (*)(destination&, const parcel&) noexcept;

} // namespace icemetrics::detail
