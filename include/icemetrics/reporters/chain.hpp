#pragma once

#include <icemetrics/reporters/detail/dispatch.hpp>
#include <icemetrics/reporters/fwd.hpp>
#include <icemetrics/reporters/reporter.hpp>
#include <icemetrics/support/deadline.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

namespace icemetrics {
namespace detail {

/// One member of a chain. It is built from a tuple of arguments, so that it need not move.
template <class R>
struct chain_link {
    chain_link()
        requires std::default_initializable<R>
        : held() {}

    template <class... Args>
    explicit chain_link(std::tuple<Args...>&& args)
        : held(std::make_from_tuple<R>(std::move(args))) {}

    R held;
};

} // namespace detail

/// Gives each report to each of its reporters that wants it, in order and with no indirect call.
/// One that throws stops neither the others nor the engine.
template <reporter_or_incomplete... Reporters>
class chain {
    static_assert((reporter<Reporters> && ...));

public:
    chain() = default;

    template <class... Args>
        requires(sizeof...(Args) > 0 && sizeof...(Args) == sizeof...(Reporters) &&
                 (!std::same_as<std::remove_cvref_t<Args>, chain> && ...) &&
                 (std::constructible_from<Reporters, Args> && ...))
    chain(Args&&... reporters) : links_(std::forward_as_tuple(std::forward<Args>(reporters))...) {}

    /// Builds each reporter in place from its own tuple of arguments, as `std::pair` does.
    template <class... Tuples>
        requires(sizeof...(Tuples) == sizeof...(Reporters))
    chain(std::piecewise_construct_t, Tuples... arguments) : links_(std::move(arguments)...) {}

    /// False if any of the reporters failed.
    template <class Report>
        requires(sizeof...(Reporters) == 0 || (receives<Reporters, Report> || ...))
    bool report(const Report& report) noexcept {
        bool all = true;
        for_each([&](auto& each) { all = detail::deliver(each, report) && all; });
        return all;
    }

    template <class Report>
    [[nodiscard]] bool wants() noexcept {
        bool any = false;
        for_each([&](auto& each) { any = any || detail::wants<Report>(each); });
        return any;
    }

    /// All reporters share the one deadline. True if none has anything left.
    bool flush(deadline until) noexcept {
        bool all = true;
        for_each([&](auto& each) { all = detail::flush(each, until) && all; });
        return all;
    }

    void close() noexcept
        requires(closable<Reporters> || ...)
    {
        for_each([](auto& each) { detail::close(each); });
    }

    /// The member at that position.
    template <std::size_t Index>
    [[nodiscard]] auto& get() noexcept {
        return std::get<Index>(links_).held;
    }

    template <std::size_t Index>
    [[nodiscard]] const auto& get() const noexcept {
        return std::get<Index>(links_).held;
    }

    /// The one member of that type, or the one reporter of that type behind a reference or pointer.
    template <class R>
    [[nodiscard]] R& get() noexcept {
        return as<R>(get<index_of<R>()>());
    }

    template <class R>
    [[nodiscard]] const R& get() const noexcept {
        return as<const R>(get<index_of<R>()>());
    }

private:
    template <class R, class Member>
    static constexpr bool is = std::same_as<R, Member> || std::same_as<R, detail::reached<Member>>;

    template <class R>
    static constexpr std::size_t index_of() noexcept {
        static_assert((is<R, Reporters> + ... + 0) == 1, "the chain must hold exactly one R");
        constexpr std::array<bool, sizeof...(Reporters)> matches{is<R, Reporters>...};
        std::size_t index = 0;
        while (!matches[index]) ++index;
        return index;
    }

    template <class R, class Member>
    static R& as(Member& member) noexcept {
        if constexpr (std::same_as<R, Member>)
            return member;
        else
            return *detail::reach(member);
    }

    void for_each(auto visit) noexcept {
        std::apply([&](auto&... links) { (visit(links.held), ...); }, links_);
    }

    std::tuple<detail::chain_link<Reporters>...> links_;
};

template <class... Reporters>
chain(Reporters...) -> chain<Reporters...>;

namespace detail {

/// Each member was checked by itself, so a chain is a reporter whatever report types it takes.
template <class... Reporters>
inline constexpr bool is_made_of_reporters<chain<Reporters...>> = true;

} // namespace detail
} // namespace icemetrics
