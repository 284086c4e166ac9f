#pragma once

#include "explain/input/log_time.hpp"
#include "operation.hpp"

#include <icemetrics/icemetrics.hpp>

#include <fmt/format.h>

#include <chrono>
#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>

/// The digest's sums and means, in the words of the library's explanations.
namespace explain::words {

inline std::int64_t rounded(double amount) {
    constexpr double largest = 9e18;
    return amount < largest ? std::llround(amount) : INT64_MAX;
}

inline std::string number(double amount) {
    return im::detail::grouped(rounded(amount));
}

inline std::string count(double amount, std::string_view one, std::string_view many = {}) {
    return im::detail::counted(rounded(amount), one, many);
}

inline std::string bytes(double amount) {
    return im::detail::human_bytes(rounded(amount));
}

inline std::string duration(double seconds) {
    if (seconds >= 100 * 3600) return number(seconds / 3600) + " h";
    return im::detail::human_duration(std::chrono::nanoseconds{rounded(seconds * 1e9)});
}

using im::detail::percent;

/// Anyone's text, of a length for one line.
inline std::string name(std::string_view text) {
    return im::printable(im::detail::clipped(text, 200));
}

inline std::string location(const place& where) {
    return fmt::format("{}:{}", im::printable(where.file), where.line);
}

/// `2026-12-25 14:00`, or `report 1,200` where order stands in for time.
inline std::string position(std::int64_t at, bool is_time) {
    if (!is_time) return "report " + im::detail::grouped(at);
    std::string text = iso_text(log_time{std::chrono::seconds{at}});
    text[text.find('T')] = ' ';
    return text.substr(0, text.rfind(':'));
}

} // namespace explain::words
