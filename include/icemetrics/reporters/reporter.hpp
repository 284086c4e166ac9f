#pragma once

#include <icemetrics/report/any_report.hpp>
#include <icemetrics/report/reports.hpp>
#include <icemetrics/reporters/reporter_concept.hpp>

namespace icemetrics {

/// Wants no report, so that nothing is counted for it.
struct noop_reporter {
    template <class Report>
    constexpr void report(const Report&) const noexcept {}

    template <class Report>
    [[nodiscard]] static constexpr bool wants() noexcept {
        return false;
    }
};
static_assert(reporter<noop_reporter>);

} // namespace icemetrics
