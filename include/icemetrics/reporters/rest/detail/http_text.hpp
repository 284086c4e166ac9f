#pragma once

#include <icemetrics/support/detail/integers.hpp>
#include <icemetrics/support/detail/properties.hpp>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// The small grammars of URLs and headers.
namespace icemetrics::detail {

constexpr bool is_alphanumeric_or(std::string_view others, char c) noexcept {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
           others.find(c) != std::string_view::npos;
}

constexpr bool is_made_of(std::string_view text, std::string_view others) noexcept {
    return std::all_of(text.begin(), text.end(),
                       [others](char c) { return is_alphanumeric_or(others, c); });
}

/// By RFC 3986, which every catalog reads alike in a path, a query and a form. Java's `+` for a
/// space is not.
inline std::string percent_encoded(std::string_view text) {
    constexpr std::string_view digits = "0123456789ABCDEF";
    std::string encoded;
    for (const char c : text) {
        const auto byte = static_cast<unsigned char>(c);
        if (is_alphanumeric_or("-._~", c))
            encoded += c;
        else
            encoded += {'%', digits[byte / 16U], digits[byte % 16U]};
    }
    return encoded;
}

/// Whether text that is already encoded can stand in a URL's path without ending it.
constexpr bool is_path_text(std::string_view text) noexcept {
    return is_made_of(text, "-._~%!$&'()*+,;=:@/|[]");
}

constexpr bool is_header_name(std::string_view name) noexcept {
    return !name.empty() && is_made_of(name, "!#$%&'*+-.^_`|~");
}

/// A line break would start a header of the value's own.
constexpr bool is_header_value(std::string_view value) noexcept {
    return std::none_of(value.begin(), value.end(), [](char c) {
        return (static_cast<unsigned char>(c) < ' ' && c != '\t') || c == '\x7F';
    });
}

/// The name as `headers` capitalises it, or as it is given if there is no such header.
inline std::string_view header_named(const string_map& headers, std::string_view name) {
    const std::string lower = in_lower_case(name);
    for (const auto& header : headers)
        if (header.first.size() == name.size() && in_lower_case(header.first) == lower)
            return header.first;
    return name;
}

/// Replaces the header, however its name is capitalised. It looks at every header.
inline void set_header(string_map& headers, std::string_view name, std::string_view value) {
    headers.set(header_named(headers, name), value);
}

inline string_map without_header(const string_map& headers, std::string_view name) {
    string_map others;
    const std::string_view spelled = header_named(headers, name);
    for (const auto& [key, value] : headers)
        if (key != spelled) others.set(key, value);
    return others;
}

/// The wait that a `Retry-After` asks for, in seconds or as `Sun, 06 Nov 1994 08:49:37 GMT`.
/// Empty for any other text.
inline std::optional<std::chrono::seconds> retry_after(std::string_view text) {
    using namespace std::chrono;
    text = without_blanks(text);
    if (!text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos)
        return seconds{parse_integer(text).value_or(INT64_MAX)};

    if (text.size() != 29 || !text.ends_with(" GMT")) return std::nullopt;
    const std::size_t month_at =
        std::string_view{"JanFebMarAprMayJunJulAugSepOctNovDec"}.find(text.substr(8, 3));
    bool valid = month_at != std::string_view::npos && month_at % 3 == 0;
    const auto field = [&](std::size_t at, std::size_t length) {
        const std::optional<std::int64_t> value = parse_integer(text.substr(at, length));
        valid = valid && value >= 0;
        return static_cast<int>(value.value_or(0));
    };
    const year_month_day date =
        year{field(12, 4)} / static_cast<int>(month_at / 3 % 12 + 1) / field(5, 2);
    const seconds time = hours{field(17, 2)} + minutes{field(20, 2)} + seconds{field(23, 2)};
    if (!valid || !date.ok()) return std::nullopt;
    return (std::max)(sys_days{date} + time - floor<seconds>(system_clock::now()), seconds{0});
}

} // namespace icemetrics::detail
