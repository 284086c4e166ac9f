#pragma once

#include <icemetrics/report/any_report.hpp>
#include <icemetrics/reporters/any_reporter.hpp>
#include <icemetrics/reporters/closing/detail/closing_reporter.hpp>
#include <icemetrics/reporters/detail/dispatch.hpp>
#include <icemetrics/support/deadline.hpp>

#include <concepts>
#include <utility>
#include <vector>

namespace icemetrics {
namespace detail {

/// A `chain` whose members are known only at run time.
struct combined_reporter {
    template <class Report>
        requires std::constructible_from<any_report, const Report&>
    bool report(const Report& report) noexcept {
        bool all = true;
        for (any_reporter& each : members) all = deliver(each, report) && all;
        return all;
    }

    template <class Report>
    [[nodiscard]] bool wants() const noexcept {
        for (const any_reporter& each : members)
            if (each.wants<Report>()) return true;
        return false;
    }

    bool flush(deadline until) noexcept {
        bool all = true;
        for (any_reporter& each : members) all = detail::flush(each, until) && all;
        return all;
    }

    void close() noexcept {
        for (any_reporter& each : members) detail::close(each);
    }

    std::vector<any_reporter> members;
};

template <>
inline constexpr bool guards_its_close<combined_reporter> = true;

} // namespace detail

/// One reporter that gives each report to all of these, in order. One that fails does not stop
/// the others. No-ops and null pointers are left out, so none gives the no-op and one gives itself.
[[nodiscard]] inline any_reporter combine(std::vector<any_reporter> reporters) {
    std::erase_if(reporters, [](const any_reporter& each) { return each.is_noop(); });
    if (reporters.empty()) return {};
    if (reporters.size() == 1) return std::move(reporters.front());
    return detail::combined_reporter{std::move(reporters)};
}

template <std::convertible_to<any_reporter>... Reporters>
[[nodiscard]] any_reporter combine(Reporters&&... reporters) {
    std::vector<any_reporter> all;
    (all.emplace_back(std::forward<Reporters>(reporters)), ...);
    return combine(std::move(all));
}

} // namespace icemetrics
