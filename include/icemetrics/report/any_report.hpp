#pragma once

#include <icemetrics/report/reports.hpp>

#include <concepts>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>

namespace icemetrics {

/// A copy of a report of any type, for where the type cannot be a template parameter: a queue, a
/// reporter chosen at run time. Copies of it share the report.
///
/// Needs no RTTI. Under hidden visibility, an engine's own type is recognised only within the
/// shared library that reported it.
class any_report {
public:
    template <class Report>
        requires(!std::same_as<Report, any_report> && std::is_copy_constructible_v<Report>)
    explicit any_report(const Report& report)
        : report_(std::make_shared<Report>(report)), type_(&type_of<Report>) {}

    /// Null if the report is of another type.
    template <class Report>
    [[nodiscard]] const Report* get() const noexcept {
        const bool same = builtin_report<Report> ? type_->builtin == builtin_number<Report>
                                                 : type_ == &type_of<Report>;
        return same ? static_cast<const Report*>(report_.get()) : nullptr;
    }

    /// What the type's own `to_json(report)` gives, if its namespace has one.
    [[nodiscard]] std::optional<std::string> json() const { return type_->json(report_.get()); }

private:
    struct type {
        std::optional<std::string> (*json)(const void*);
        int builtin;
    };

    // The library's own types go by number, which is the same in every shared library.
    template <class Report>
    static constexpr int builtin_number = std::same_as<Report, scan_report>      ? 1
                                          : std::same_as<Report, commit_report>  ? 2
                                          : std::same_as<Report, failure_report> ? 3
                                                                                 : 0;

    template <class Report>
    static std::optional<std::string> json_of([[maybe_unused]] const void* report) {
        if constexpr (requires(const Report& typed) { std::string{to_json(typed)}; })
            return std::string{to_json(*static_cast<const Report*>(report))};
        else
            return std::nullopt;
    }

    // Its address identifies any other type. Not const, so that no linker folds two into one.
    template <class Report>
    static constinit inline type type_of{&json_of<Report>, builtin_number<Report>};

    std::shared_ptr<const void> report_;
    const type* type_;
};

} // namespace icemetrics
