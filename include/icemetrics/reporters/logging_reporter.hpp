#pragma once

#include <icemetrics/explain/detail/headline.hpp>
#include <icemetrics/report/any_report.hpp>
#include <icemetrics/report/reports.hpp>
#include <icemetrics/reporters/reporter.hpp>
#include <icemetrics/support/printable.hpp>
#include <icemetrics/wire/to_json.hpp>

#include <fmt/format.h>

#include <concepts>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace icemetrics {

/// Gives the host's sink one line for each report: a headline for people, then the wire JSON, so
/// that `icemetrics-explain` reads the log. A line has no newline and no control character.
///
///     logging_reporter log{[](std::string_view line) { spdlog::info("{}", line); }};
///
/// The sink is called on the reporting thread, one call at a time. Copies share it.
class logging_reporter {
public:
    /// The sink takes a `std::string_view` or a `const std::string&`, valid during the call. It may
    /// be move-only. An empty `std::function` or a null pointer logs nothing.
    template <std::invocable<const std::string&> Sink>
    explicit logging_reporter(Sink&& sink) {
        using held_sink = std::decay_t<Sink>;
        const auto held = std::make_shared<guarded_sink<held_sink>>(std::forward<Sink>(sink));
        if constexpr (std::is_pointer_v<held_sink> || requires { sink.operator bool(); })
            if (!held->sink) return;
        write_ = [held](const std::string& line) {
            const std::lock_guard lock{held->mutex};
            held->sink(line);
        };
    }

    /// An engine's own type is described by its `fmt` formatter and followed by its own
    /// `to_json(report)`, as far as it has them.
    template <class Report>
    void report(const Report& report) const {
        if (write_) write_(line_for(report));
    }

    template <class Report>
    [[nodiscard]] bool wants() const noexcept {
        return write_ != nullptr;
    }

private:
    template <class Sink>
    struct guarded_sink {
        template <class Given>
            requires std::constructible_from<Sink, Given>
        explicit guarded_sink(Given&& given) : sink(std::forward<Given>(given)) {}

        Sink sink;
        // Recursive, since a host may keep its log in a table whose commits are reported here.
        std::recursive_mutex mutex;
    };

    template <class Report>
#if FMT_VERSION >= 80000
    static constexpr bool has_formatter = fmt::is_formattable<Report>::value;
#else
    static constexpr bool has_formatter = fmt::has_formatter<Report, fmt::format_context>::value;
#endif

    /// The JSON begins at the line's first brace, whatever the names hold.
    static std::string line(std::string_view headline, std::string json) {
        std::string text;
        for (const char c : headline) {
            if (c == '{')
                detail::append_code_point_escape(text, '{');
            else
                text += c;
        }
        return (text += ' ') += printable_json(std::move(json));
    }

    template <builtin_report Report>
    static std::string line_for(const Report& report) {
        return line(detail::headline(report), to_json(report));
    }

    static std::string line_for(const any_report& report) {
        if (const auto* scan = report.get<scan_report>()) return line_for(*scan);
        if (const auto* commit = report.get<commit_report>()) return line_for(*commit);
        if (const auto* failure = report.get<failure_report>()) return line_for(*failure);
        return line(custom_headline, to_json(report));
    }

    template <class Report>
    static std::string line_for([[maybe_unused]] const Report& report) {
        std::string headline{custom_headline};
        if constexpr (has_formatter<Report>) headline = printable(fmt::format("{}", report));
        if constexpr (requires { std::string{to_json(report)}; })
            return line(headline, std::string{to_json(report)});
        else
            return line(headline, R"({"report-type":"unknown"})");
    }

    static constexpr std::string_view custom_headline = "custom report";

    std::function<void(const std::string&)> write_;
};
static_assert(reporter<logging_reporter>);

} // namespace icemetrics
