#pragma once

#include <concepts>
#include <iterator>
#include <string_view>
#include <utility>

// What the library's calls take. The little of <ranges> that it needs is here, since that header
// alone would add a sixth to the core's compile time.
namespace icemetrics {

/// Any integer type, signed or not.
template <class T>
concept integer = std::integral<T> && !std::same_as<T, bool>;

/// What a range-based `for` can go through.
template <class R>
concept iterable = requires(R& items) {
    std::begin(items);
    std::end(items);
};

template <iterable R>
using element_of = decltype(*std::begin(std::declval<R&>()));

/// A range of what a `T` can be made of.
template <class R, class T>
concept range_of = iterable<R> && std::constructible_from<T, element_of<R>>;

template <class R>
concept string_range = range_of<R, std::string_view>;

namespace detail {

template <class Pair>
concept string_pair = requires(Pair pair) {
    std::string_view{pair.first};
    std::string_view{pair.second};
} || requires(Pair pair) {
    std::string_view{get<0>(pair)};
    std::string_view{get<1>(pair)};
};

} // namespace detail

/// A range of pairs or tuples of two strings, such as a `std::map`.
template <class R>
concept string_pair_range = iterable<R> && detail::string_pair<element_of<R>>;

} // namespace icemetrics
