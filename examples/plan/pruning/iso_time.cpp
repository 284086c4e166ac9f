#include "pruning/iso_time.hpp"

#include "support/text.hpp"

#include <chrono>
#include <string>

namespace plan {
namespace {

constexpr std::int64_t micros_per_second = 1'000'000;

std::optional<std::int64_t> two_digits(std::string_view text, unsigned below) {
    const auto number = parse_integer<unsigned>(text);
    if (text.size() != 2 || !number || *number >= below) return std::nullopt;
    return number;
}

} // namespace

std::optional<std::int64_t> parse_date(std::string_view text) {
    const int sign = text.starts_with('-') ? -1 : 1;
    if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
    const auto parts = split(text, '-');
    if (parts.size() != 3 || parts[0].size() < 4) return std::nullopt;
    const auto year = parse_integer<std::int16_t>(parts[0]);
    const auto month = two_digits(parts[1], 13);
    const auto day = two_digits(parts[2], 32);
    if (!year || !month || !day) return std::nullopt;
    const auto date =
        std::chrono::year{sign * *year} / static_cast<int>(*month) / static_cast<int>(*day);
    if (!date.ok()) return std::nullopt;
    return std::chrono::sys_days{date}.time_since_epoch().count();
}

std::optional<std::int64_t> parse_time(std::string_view text) {
    const auto halves = split(text, '.');
    const auto parts = split(halves[0], ':');
    if (parts.size() < 2 || parts.size() > 3 || halves.size() >= parts.size()) return std::nullopt;
    std::string fraction{halves.size() == 2 ? halves[1] : ""};
    if (fraction.size() > 9) return std::nullopt;
    fraction.resize(9, '0');

    const auto hours = two_digits(parts[0], 24);
    const auto minutes = two_digits(parts[1], 60);
    const auto seconds = two_digits(parts.size() == 3 ? parts[2] : "00", 60);
    const auto nanos = parse_integer<unsigned>(fraction);
    if (!hours || !minutes || !seconds || !nanos) return std::nullopt;
    return ((*hours * 60 + *minutes) * 60 + *seconds) * micros_per_second + *nanos / 1000;
}

std::optional<std::int64_t> parse_timestamp(std::string_view text) {
    const auto separator = text.find_first_of("Tt");
    if (separator == text.npos) return std::nullopt;
    const auto days = parse_date(text.substr(0, separator));
    const auto micros = parse_time(text.substr(separator + 1));
    if (!days || !micros) return std::nullopt;
    return *days * 86'400 * micros_per_second + *micros;
}

std::optional<std::int64_t> parse_timestamptz(std::string_view text) {
    if (text.ends_with('Z') || text.ends_with('z'))
        return parse_timestamp(text.substr(0, text.size() - 1));
    const auto sign = text.find_last_of("+-");
    if (sign == text.npos) return std::nullopt;
    const auto local = parse_timestamp(text.substr(0, sign));
    const auto offset = parse_time(text.substr(sign + 1));
    if (!local || !offset) return std::nullopt;
    return text[sign] == '+' ? *local - *offset : *local + *offset;
}

} // namespace plan
