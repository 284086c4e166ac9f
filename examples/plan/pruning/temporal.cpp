#include "pruning/temporal.hpp"

#include "support/text.hpp"

#include <chrono>
#include <string>

namespace plan {
namespace {

/// The number that exactly `width` digits spell, if it is below `limit`.
std::optional<unsigned> fixed_number(std::string_view digits, std::size_t width, unsigned limit) {
    const auto number = parse_integer<unsigned>(digits);
    return digits.size() == width && number < limit ? number : std::nullopt;
}

/// In days since 1970.
std::optional<integer> parse_date(std::string_view text) {
    const int sign = text.starts_with('-') ? -1 : 1;
    const auto parts = split(text.substr(sign < 0 || text.starts_with('+') ? 1 : 0), '-');
    if (parts.size() != 3) return std::nullopt;
    const auto year = fixed_number(parts[0], parts[0].size() == 5 ? 5 : 4, 32'768);
    const auto month = fixed_number(parts[1], 2, 13);
    const auto day = fixed_number(parts[2], 2, 32);
    if (!year || !month || !day) return std::nullopt;
    const std::chrono::year_month_day date{std::chrono::year{sign * static_cast<int>(*year)},
                                           std::chrono::month{*month}, std::chrono::day{*day}};
    if (!date.ok()) return std::nullopt;
    return std::chrono::sys_days{date}.time_since_epoch().count();
}

/// In the type's ticks since midnight.
std::optional<integer> parse_time(std::string_view text, const data_type& type) {
    const auto parts = split(text, ':');
    if (parts.size() != 2 && parts.size() != 3) return std::nullopt;
    const auto seconds = split(parts.size() == 3 ? parts[2] : "00", '.');
    std::string fraction{seconds.size() == 2 ? seconds[1] : ""};
    if (seconds.size() > 2 || fraction.size() > 9) return std::nullopt;
    fraction.resize(9, '0');
    const auto hour = fixed_number(parts[0], 2, 24);
    const auto minute = fixed_number(parts[1], 2, 60);
    const auto second = fixed_number(seconds[0], 2, 60);
    const auto nanos = parse_integer<unsigned>(fraction);
    if (!hour || !minute || !second || !nanos) return std::nullopt;
    return (((integer{*hour} * 60 + *minute) * 60 + *second) * 1'000'000'000 + *nanos) *
           type.ticks_per_microsecond() / 1000;
}

/// In the type's ticks ahead of UTC.
std::optional<integer> parse_offset(std::string_view text, const data_type& type) {
    if (type.id != type_id::timestamptz && type.id != type_id::timestamptz_ns)
        return text.empty() ? std::optional<integer>{0} : std::nullopt;
    if (text == "Z" || text == "z") return 0;
    if (!text.starts_with('+') && !text.starts_with('-')) return std::nullopt;
    const auto ticks = parse_time(text.substr(1), type);
    return ticks && text.starts_with('-') ? -*ticks : ticks;
}

} // namespace

std::optional<integer> parse_temporal(std::string_view text, const data_type& type) {
    if (type.id == type_id::date) return parse_date(text);
    if (type.id == type_id::time) return parse_time(text, type);
    const auto mark = text.find_first_of("Tt");
    if (mark == text.npos) return std::nullopt;
    const std::string_view rest = text.substr(mark + 1);
    const std::string_view clock = rest.substr(0, rest.find_first_of("Zz+-"));
    const auto days = parse_date(text.substr(0, mark));
    const auto ticks = parse_time(clock, type);
    const auto offset = parse_offset(rest.substr(clock.size()), type);
    if (!days || !ticks || !offset) return std::nullopt;
    return *days * micros_per_day * type.ticks_per_microsecond() + *ticks - *offset;
}

} // namespace plan
