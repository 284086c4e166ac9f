#pragma once

#include <icemetrics/report/fwd.hpp>

#include <concepts>
#include <type_traits>
#include <utility>

namespace icemetrics {

struct scan_info;
struct commit_info;

namespace detail {

template <class R>
concept by_reference = requires(R& held) {
    { held.get() } -> std::same_as<typename R::type&>;
};

template <class R>
concept by_pointer = requires(R& held) {
    { held.get() } -> std::same_as<typename R::element_type*>;
};

/// The reporter itself, behind any `std::ref` and smart pointers; null if one of those is.
template <class R>
constexpr auto* reach(R& held) noexcept {
    if constexpr (by_reference<R>)
        return reach(held.get());
    else if constexpr (by_pointer<R>)
        return held ? reach(*held) : nullptr;
    else
        return &held;
}

template <class R>
using reached = std::remove_pointer_t<decltype(reach(std::declval<R&>()))>;

template <class R, class Report>
concept accepts = requires(reached<R>& to, const Report& report) { to.report(report); };

/// Stands for whichever type of the engine's own a reporter's one `report` takes.
struct some_custom_report {
    template <class Report>
        requires(std::is_class_v<Report> && !builtin_report<Report> &&
                 !std::same_as<Report, scan_info> && !std::same_as<Report, commit_info>)
    operator const Report&() const;
};

template <class R>
inline constexpr bool is_made_of_reporters = false;

} // namespace detail

/// Whether a `Report` can get to the reporter: as itself, or into or out of an `any_report`.
template <class R, class Report>
concept receives = detail::accepts<R, Report> || detail::accepts<R, any_report> ||
                   (std::same_as<Report, any_report> &&
                    (detail::accepts<R, scan_report> || detail::accepts<R, commit_report> ||
                     detail::accepts<R, failure_report>));

/// Where reports go: a type with a `report(const T&)` for each report type that it wants, held by
/// value, `std::ref` or smart pointer. `report(const any_report&)` takes all the other types.
/// `report` may be called concurrently, and whatever it throws goes to the error handler. It may
/// also return false for a report that it failed to deliver, which background delivery counts.
///
/// Optional members:
///
///     bool flush(deadline);   // or flush(), or void: deliver what is buffered
///     void close();           // called once, by the sole owner; nothing is reported after it
///     template <class Report> bool wants() const noexcept;   // false: do not even count
template <class R>
concept reporter = detail::is_made_of_reporters<detail::reached<R>> || receives<R, any_report> ||
                   detail::accepts<R, detail::some_custom_report>;

/// A reporter that has a `close`, and is not borrowed.
template <class R>
concept closable = !detail::by_reference<R> && requires(detail::reached<R>& to) { to.close(); };

} // namespace icemetrics
