#pragma once

#include <icemetrics/report/any_report.hpp>
#include <icemetrics/report/reports.hpp>
#include <icemetrics/reporters/reporter.hpp>
#include <icemetrics/support/deadline.hpp>
#include <icemetrics/support/error_handler.hpp>

#include <concepts>

// The only calls into a reporter. They see through std::ref and smart pointers, do without the
// optional members, and let no exception out; whatever wraps a reporter goes through them.
namespace icemetrics::detail {

/// Whether building a `Report` for this reporter is worth it now.
template <class Report, class R>
constexpr bool wants([[maybe_unused]] R& held) noexcept {
    if constexpr (!receives<R, Report>)
        return false;
    else if constexpr (requires { reach(held)->template wants<Report>(); })
        return reach(held) && reach(held)->template wants<Report>();
    else
        return reach(held) != nullptr;
}

/// Runs one call into a reporter. False if it threw, or itself returned false.
template <std::invocable Call>
bool succeeds(const char* where, Call call) noexcept {
    bool answer = true;
    const auto attempt = [&] {
        if constexpr (std::same_as<decltype(call()), bool>)
            answer = call();
        else
            call();
    };
    return guarded(where, attempt) && answer;
}

/// False if the reporter failed. A report that it does not want is dropped, and is no failure.
template <class R, class Report>
bool deliver(R& held, [[maybe_unused]] const Report& report) noexcept {
    if constexpr (std::same_as<Report, any_report>) {
        if (const auto* scan = report.template get<scan_report>()) return deliver(held, *scan);
        if (const auto* commit = report.template get<commit_report>())
            return deliver(held, *commit);
        if (const auto* failed = report.template get<failure_report>())
            return deliver(held, *failed);
    }
    if (!wants<Report>(held)) return true;
    if constexpr (accepts<R, Report>)
        return succeeds("reporter", [&] { return reach(held)->report(report); });
    else if constexpr (accepts<R, any_report>)
        return succeeds("reporter", [&] { return reach(held)->report(any_report{report}); });
    else
        return true;
}

/// False if the reporter says that reports are left, or threw.
template <class R>
bool flush(R& held, [[maybe_unused]] deadline until) noexcept {
    auto* to = reach(held);
    const auto call = [&] {
        if constexpr (requires { to->flush(until); })
            return to->flush(until);
        else if constexpr (requires { to->flush(); })
            return to->flush();
    };
    return !to || succeeds("reporter flush", call);
}

/// Closes a reporter only for its sole owner: one that is borrowed or shared is still in use.
template <class R>
void close([[maybe_unused]] R& held) noexcept {
    if constexpr (closable<R>) {
        if constexpr (requires { held.use_count(); })
            if (held.use_count() != 1) return;
        if (auto* to = reach(held)) guarded("reporter close", [to] { to->close(); });
    }
}

} // namespace icemetrics::detail
