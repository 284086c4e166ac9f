#pragma once

#include <icemetrics/reporters/closing/detail/closing_reporter.hpp>
#include <icemetrics/reporters/detail/dispatch.hpp>
#include <icemetrics/reporters/filtering/table_filter.hpp>
#include <icemetrics/reporters/reporter.hpp>
#include <icemetrics/support/deadline.hpp>

#include <string>
#include <utility>

namespace icemetrics {

/// Passes on the reports of the tables that a `table_filter` admits. A report of the engine's own
/// type is about no table that the library knows of, and always passes.
template <reporter R>
class filtering_reporter {
public:
    filtering_reporter(R to, table_filter tables)
        : to_(std::move(to)), tables_(std::move(tables)) {}

    template <class Report>
        requires receives<R, Report>
    bool report(const Report& report) {
        const std::string* name = table_of(report);
        return (name && !tables_.admits(*name)) || detail::deliver(to_, report);
    }

    template <class Report>
    [[nodiscard]] bool wants() noexcept {
        return detail::wants<Report>(to_);
    }

    bool flush(deadline until) noexcept { return detail::flush(to_, until); }
    void close() noexcept { detail::close(to_); }

    [[nodiscard]] R& inner() noexcept { return to_; }

private:
    template <class Report>
    static const std::string* table_of([[maybe_unused]] const Report& report) noexcept {
        if constexpr (builtin_report<Report>) return &report.table_name;
        return nullptr;
    }

    static const std::string* table_of(const any_report& report) noexcept {
        if (const auto* scan = report.get<scan_report>()) return table_of(*scan);
        if (const auto* commit = report.get<commit_report>()) return table_of(*commit);
        if (const auto* failure = report.get<failure_report>()) return table_of(*failure);
        return nullptr;
    }

    R to_;
    table_filter tables_;
};

namespace detail {

template <class R>
inline constexpr bool is_made_of_reporters<filtering_reporter<R>> = true;

template <class R>
inline constexpr bool guards_its_close<filtering_reporter<R>> = closes_at_any_time<R>;

} // namespace detail
} // namespace icemetrics
