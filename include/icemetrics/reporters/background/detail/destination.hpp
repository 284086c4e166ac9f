#pragma once

#include <icemetrics/report/any_report.hpp>
#include <icemetrics/support/deadline.hpp>

#include <cstdint>

namespace icemetrics::detail {

enum class delivery_outcome : std::uint8_t { delivered, failed, dropped };

/// Where the workers of a `delivery_service` take reports.
class destination {
public:
    virtual ~destination() = default;

    /// Closing has begun: what can be cut short should end by then.
    virtual void finish_by(deadline) noexcept {}

    virtual bool flush(deadline) noexcept { return true; }

    /// Called once. A delivery that overran the deadline may still be under way.
    virtual void close() noexcept = 0;
};

/// Delivers one report. Each queued report has its own, which knows the types of both. It may
/// block, and several workers may be in it at once.
using courier = delivery_outcome (*)(destination&, const any_report&) noexcept;

} // namespace icemetrics::detail
