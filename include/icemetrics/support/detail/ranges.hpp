#pragma once

#include <concepts>
#include <iterator>
#include <string_view>
#include <type_traits>
#include <utility>

// The little of <ranges> that the core needs; that header alone would add a sixth to its compile
// time.
namespace icemetrics::detail {

template <class R>
concept range = requires(R& items) {
    std::begin(items);
    std::end(items);
};

template <range R>
using element_of = decltype(*std::begin(std::declval<R&>()));

template <class R, class T>
concept range_of = range<R> && std::constructible_from<T, element_of<R>>;

template <class R>
concept string_range = range_of<R, std::string_view>;

template <class Pair>
concept string_pair = requires(Pair pair) {
    std::string_view{pair.first};
    std::string_view{pair.second};
} || requires(Pair pair) {
    std::string_view{get<0>(pair)};
    std::string_view{get<1>(pair)};
};

template <class R>
concept string_pair_range = range<R> && string_pair<element_of<R>>;

} // namespace icemetrics::detail
