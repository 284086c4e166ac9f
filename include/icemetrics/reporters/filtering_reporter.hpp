#pragma once

#include <icemetrics/reporters/detail/closing_reporter.hpp>
#include <icemetrics/reporters/detail/dispatch.hpp>
#include <icemetrics/reporters/detail/pattern_compiler.hpp>
#include <icemetrics/reporters/detail/pattern_program.hpp>
#include <icemetrics/reporters/detail/recent_verdicts.hpp>
#include <icemetrics/reporters/reporter.hpp>
#include <icemetrics/support/deadline.hpp>
#include <icemetrics/support/detail/properties.hpp>
#include <icemetrics/support/result.hpp>
#include <icemetrics/support/string_map.hpp>

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace icemetrics {

/// Which tables are reported, by regular expressions over the whole of a report's `table_name`.
/// The default admits all.
class table_filter {
public:
    /// Each is a comma-separated list; an empty one is absent. An error says what is wrong with a
    /// pattern, and where.
    static result<table_filter> from_patterns(std::string_view include,
                                              std::string_view exclude = {}) {
        return from_properties({{include_key, include}, {exclude_key, exclude}});
    }

    /// From `metrics-reporter.table-name.include` and `metrics-reporter.table-name.exclude`.
    static result<table_filter> from_properties(const string_map& properties) {
        detail::property_reader in{properties};
        table_filter tables;
        tables.include_ = pattern(in, include_key);
        tables.exclude_ = pattern(in, exclude_key);
        if (in.failure()) return *in.failure();
        if (!tables.admits_all()) tables.verdicts_ = std::make_shared<detail::recent_verdicts>();
        return tables;
    }

    /// Exclusion wins. Thread-safe.
    [[nodiscard]] bool admits(std::string_view table_name) const {
        return !verdicts_ || verdicts_->of(table_name, [&] {
            return (!include_ || detail::matches_whole(*include_, table_name)) &&
                   (!exclude_ || !detail::matches_whole(*exclude_, table_name));
        });
    }

    [[nodiscard]] bool admits_all() const noexcept { return !include_ && !exclude_; }

private:
    static constexpr std::string_view include_key = "metrics-reporter.table-name.include";
    static constexpr std::string_view exclude_key = "metrics-reporter.table-name.exclude";

    static std::optional<detail::pattern_program> pattern(detail::property_reader& in,
                                                          std::string_view key) {
        if (in.text(key).empty()) return std::nullopt;
        auto program = detail::pattern_compiler::compile(in.text(key));
        if (program) return std::move(*program);
        in.refuse(key, program.error().cause + " in " + detail::in_quotes(in.text(key)));
        return std::nullopt;
    }

    std::optional<detail::pattern_program> include_;
    std::optional<detail::pattern_program> exclude_;
    std::shared_ptr<detail::recent_verdicts> verdicts_; // null if all are admitted
};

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
