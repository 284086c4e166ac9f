#pragma once

#include <charconv>
#include <concepts>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

namespace plan {

/// The integer that all of `text` spells, if it does.
template <std::integral Integer>
std::optional<Integer> parse_integer(std::string_view text, int base = 10) {
    Integer number{};
    const char* first = std::to_address(text.begin());
    const char* last = std::to_address(text.end());
    const auto [end, error] = std::from_chars(first, last, number, base);
    if (error != std::errc{} || end != last) return std::nullopt;
    return number;
}

inline std::string_view trim(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    const auto first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(blanks) + 1 - first);
}

inline std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (auto end = text.find(separator); end != text.npos; end = text.find(separator)) {
        parts.push_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    parts.push_back(text);
    return parts;
}

/// What stands between `prefix` and `suffix`, as the 16 of "bucket[16]".
inline std::optional<std::string_view> between(std::string_view text, std::string_view prefix,
                                               std::string_view suffix) {
    if (!text.starts_with(prefix)) return std::nullopt;
    text.remove_prefix(prefix.size());
    if (!text.ends_with(suffix)) return std::nullopt;
    text.remove_suffix(suffix.size());
    return text;
}

} // namespace plan
