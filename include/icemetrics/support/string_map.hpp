#pragma once

#include <icemetrics/support/concepts.hpp>
#include <icemetrics/support/detail/named_list.hpp>

#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace icemetrics {

/// Strings by key, in the order of insertion: a snapshot summary, report metadata, catalog
/// properties. Made from braces or from any range of string pairs; the last value of a key wins.
class string_map {
public:
    using value_type = std::pair<std::string, std::string>;

    string_map() = default;

    string_map(std::initializer_list<std::pair<std::string_view, std::string_view>> pairs) {
        for (const auto& [key, value] : pairs) set(key, value);
    }

    template <class Pairs>
        requires(!std::same_as<std::remove_cvref_t<Pairs>, string_map> && string_pair_range<Pairs>)
    string_map(Pairs&& pairs) {
        for (const auto& [key, value] : pairs) set(std::string_view{key}, std::string_view{value});
    }

    void set(std::string_view key, std::string_view value) { list_[key] = detail::copy_of(value); }

    /// Valid until the map changes.
    [[nodiscard]] std::optional<std::string_view> get(std::string_view key) const noexcept {
        if (const std::string* value = list_.find(key)) return *value;
        return std::nullopt;
    }

    [[nodiscard]] bool contains(std::string_view key) const noexcept {
        return list_.find(key) != nullptr;
    }

    [[nodiscard]] std::size_t size() const noexcept { return list_.entries().size(); }
    [[nodiscard]] bool empty() const noexcept { return list_.entries().empty(); }
    [[nodiscard]] auto begin() const noexcept { return list_.entries().begin(); }
    [[nodiscard]] auto end() const noexcept { return list_.entries().end(); }

    friend bool operator==(const string_map&, const string_map&) = default;

private:
    detail::named_list<std::string> list_;
};

} // namespace icemetrics
