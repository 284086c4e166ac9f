#include "log_time.hpp"

#include <icemetrics/core.hpp>

#include <cmath>
#include <cstdint>
#include <cstdlib>

namespace explain {
namespace {

using icemetrics::detail::iso_reader;
using std::chrono::milliseconds;

constexpr std::size_t longest_time = sizeof "2026-12-25 09:28:29.123456789 +01:00";

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/// Brings the beginning of `text` into the spelling of ISO 8601.
std::string respelled(std::string_view text) {
    std::string iso{text.substr(0, longest_time)};
    if (iso.size() > 2 && iso[2] == '/') iso.insert(0, "20");
    const auto respell = [&iso](std::size_t at, char from, char to) {
        if (at + 1 < iso.size() && iso[at] == from && is_digit(iso[at + 1])) iso[at] = to;
    };
    respell(4, '/', '-');
    respell(7, '/', '-');
    respell(10, ' ', 'T');
    respell(19, ',', '.');
    return iso;
}

/// `Z`, `+01:00`, `+0100` or nothing, as minutes ahead of UTC.
int read_offset(iso_reader& in) {
    iso_reader zone = in;
    zone.take(' ');
    const int sign = zone.take('+') ? 1 : zone.take('-') ? -1 : 0;
    const int hours = zone.number(2);
    zone.take(':');
    const int minutes = zone.number(2);
    zone.require(sign != 0 && hours <= 18 && minutes < 60 && !zone.at_digit());
    if (!zone.ok()) return in.take('Z'), 0;
    in = zone;
    return sign * (hours * 60 + minutes);
}

log_time read_time(iso_reader& in) {
    log_time time{std::chrono::days{in.date()}};
    if (!in.take('T')) return time;
    time += milliseconds{in.time_of_day() / 1'000'000};
    return time - std::chrono::minutes{read_offset(in)};
}

/// In seconds, milliseconds, microseconds or nanoseconds: only one of them gives a year from
/// 2001 to 2286.
std::optional<log_time> counted_time_in(std::string_view text) {
    for (const std::string_view key :
         {R"("ts":)", R"("time":)", R"(timestamp":)", R"("timeMillis":)", R"("epochSecond":)"}) {
        const std::size_t at = text.find(key);
        if (at == text.npos) continue;
        const std::string number{text.substr(at + key.size(), longest_time)};
        const double count = std::strtod(number.c_str(), nullptr);
        for (const double per_second : {1.0, 1e3, 1e6, 1e9})
            if (const double seconds = count / per_second; seconds >= 1e9 && seconds < 1e10)
                return log_time{milliseconds{std::llround(seconds * 1000)}};
    }
    return std::nullopt;
}

} // namespace

std::optional<log_time> time_in(std::string_view text) {
    constexpr std::size_t short_date = sizeof "26/12/25 09" - 1;
    for (auto colon = text.find(':', short_date); colon != text.npos;
         colon = text.find(':', colon + 1)) {
        if (!is_digit(text[colon - 1]) || (text[colon - 3] != ' ' && text[colon - 3] != 'T'))
            continue;
        std::size_t start = colon - short_date;
        if (start >= 2 && is_digit(text[start - 1]) && is_digit(text[start - 2])) start -= 2;
        const std::string iso = respelled(text.substr(start));
        iso_reader in{iso};
        if (const log_time time = read_time(in); in.ok()) return time;
    }
    return text.find("\":") == text.npos ? std::nullopt : counted_time_in(text);
}

std::optional<log_time> parse_time(std::string_view text) {
    const std::string iso = respelled(text);
    iso_reader in{iso};
    const log_time time = read_time(in);
    return in.done() && text.size() <= longest_time ? std::optional{time} : std::nullopt;
}

std::string iso_text(log_time time) {
    return icemetrics::detail::iso_timestamp(
               std::chrono::floor<std::chrono::seconds>(time).time_since_epoch()) +
           'Z';
}

} // namespace explain
