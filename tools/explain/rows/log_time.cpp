#include "log_time.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <utility>

namespace explain {
namespace {

using std::chrono::milliseconds;
using std::chrono::minutes;

constexpr std::size_t longest_time = sizeof "2026-12-25 09:28:29.123456789 +01:00";

/// In minutes ahead of UTC. The zone database has no index of these.
constexpr std::array<std::pair<std::string_view, int>, 45> abbreviations{
    {{"Z", 0},       {"UTC", 0},     {"GMT", 0},    {"WET", 0},    {"WEST", 60},  {"BST", 60},
     {"CET", 60},    {"MET", 60},    {"WAT", 60},   {"CEST", 120}, {"MEST", 120}, {"EET", 120},
     {"SAST", 120},  {"CAT", 120},   {"EEST", 180}, {"MSK", 180},  {"EAT", 180},  {"IDT", 180},
     {"PKT", 300},   {"WIB", 420},   {"ICT", 420},  {"HKT", 480},  {"SGT", 480},  {"AWST", 480},
     {"JST", 540},   {"KST", 540},   {"ACST", 570}, {"AEST", 600}, {"ACDT", 630}, {"AEDT", 660},
     {"NZST", 720},  {"NZDT", 780},  {"BRT", -180}, {"ART", -180}, {"ADT", -180}, {"EDT", -240},
     {"EST", -300},  {"CDT", -300},  {"MDT", -360}, {"MST", -420}, {"PDT", -420}, {"PST", -480},
     {"AKDT", -480}, {"AKST", -540}, {"HST", -600}}};
constexpr std::array<std::string_view, 4> ambiguous{"CST", "IST", "AST", "GST"};
constexpr std::array<std::string_view, 10> areas{"Africa/",    "America/", "Asia/",   "Atlantic/",
                                                 "Australia/", "Europe/",  "Indian/", "Pacific/",
                                                 "US/",        "Etc/"};

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/// Takes what has the shape of `form`, in which `0` is any digit, and gives it.
std::string_view take_form(std::string_view& text, std::string_view form) {
    const auto fits = [](char c, char shape) { return shape == '0' ? is_digit(c) : c == shape; };
    const std::string_view start = text.substr(0, form.size());
    if (!std::ranges::equal(start, form, fits)) return {};
    text.remove_prefix(form.size());
    return start;
}

/// Takes `+01:00`, `+0100` or, where nothing else can be meant, `+01`.
std::optional<minutes> take_offset(std::string_view& text, bool may_be_short) {
    if (!text.starts_with('+') && !text.starts_with('-')) return std::nullopt;
    std::string_view rest = text.substr(1), digits;
    for (const std::string_view form : {"00:00", "0000", "00"})
        if (digits.empty() && (may_be_short || form.size() > 2)) digits = take_form(rest, form);
    log_time midnight;
    if (digits.empty() || (!rest.empty() && is_digit(rest[0])) || digits.substr(0, 2) > "18" ||
        !cctz::parse("%Ez", text[0] + std::string{digits}, {}, &midnight))
        return std::nullopt;
    text = rest;
    return -std::chrono::duration_cast<minutes>(midnight.time_since_epoch());
}

/// Takes a zone's offset, abbreviation or name. `word` is left as what may have been one.
std::optional<time_zone> take_zone(std::string_view& text, std::string_view& word) {
    std::string_view rest = text;
    const bool spaced = !take_form(rest, " ").empty();
    const bool bracketed = !take_form(rest, "[").empty();
    word = rest.substr(0, rest.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ/_"
                                                 "abcdefghijklmnopqrstuvwxyz"));
    const bool is_name =
        std::ranges::any_of(areas, [&](std::string_view area) { return word.starts_with(area); });
    if (is_name) word = rest.substr(0, rest.find_first_of(" \t]\",)"));
    rest.remove_prefix(word.size());

    std::optional<time_zone> zone;
    const auto known =
        std::ranges::find(abbreviations, word, &decltype(abbreviations)::value_type::first);
    if (time_zone named;
        is_name && word.find('.') == word.npos && cctz::load_time_zone(std::string{word}, &named))
        zone = named;
    else if (const auto offset = word.empty() || word == "GMT" || word == "UTC"
                                     ? take_offset(rest, !spaced || !word.empty())
                                     : std::nullopt)
        zone = cctz::fixed_time_zone(*offset);
    else if (known != abbreviations.end())
        zone = cctz::fixed_time_zone(minutes{known->second});
    if (zone && bracketed) take_form(rest, "]");
    if (zone) text = rest;
    return zone;
}

/// Takes the time that begins `text`. cctz wants a whole text in one spelling, so that is made
/// first.
std::optional<stamp> take_time(std::string_view& text, const time_zone& usual) {
    std::string iso;
    for (const std::string_view form : {"0000-00-00", "0000/00/00", "00/00/00"})
        if (iso.empty()) iso = take_form(text, form);
    if (iso.empty()) return std::nullopt;
    if (iso[2] == '/') iso.insert(0, "20");
    iso[4] = iso[7] = '-';

    std::string_view clock = take_form(text, " 00:00");
    if (clock.empty()) clock = take_form(text, "T00:00");
    const std::string_view seconds = clock.empty() ? clock : take_form(text, ":00");
    iso.append(" ").append(clock.empty() ? "00:00" : clock.substr(1));
    iso += seconds.empty() ? ":00" : seconds;
    if (!seconds.empty() && text.size() > 1 && (text[0] == '.' || text[0] == ',') &&
        is_digit(text[1])) {
        const std::size_t end = std::min(text.find_first_not_of("0123456789", 1), text.size());
        iso.append(".").append(text.substr(1, std::min<std::size_t>(end - 1, 3)));
        text.remove_prefix(end);
    }

    std::string_view word;
    const std::optional<time_zone> named = take_zone(text, word);
    stamp read;
    if (!cctz::parse("%Y-%m-%d %H:%M:%E*S", iso, usual, &read.time)) return std::nullopt;
    if (!word.empty() && word == usual.lookup(read.time).abbr && word != "GMT" && word != "UTC") {
        if (!named) text.remove_prefix(text.find(word) + word.size());
        if (!named || word == "PST" || word == "BST") return read; // also Manila's and Dhaka's
    }
    if (named && named != usual) cctz::parse("%Y-%m-%d %H:%M:%E*S", iso, *named, &read.time);
    read.in_doubt = std::ranges::find(ambiguous, word) != ambiguous.end();
    return read;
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

std::optional<time_zone> zone_named(std::string_view name) {
    std::string_view rest = name, word;
    if (const auto zone = take_zone(rest, word); zone && rest.empty() && word != "CET") return zone;
    time_zone zone;
    const bool is_path = name.starts_with('/') || name.find_first_of(".:") != name.npos;
    if (name.empty() || is_path || !cctz::load_time_zone(std::string{name}, &zone))
        return std::nullopt;
    return zone;
}

std::optional<stamp> time_in(std::string_view text, const time_zone& zone) {
    constexpr std::size_t short_date = sizeof "26/12/25 09" - 1;
    for (auto colon = text.find(':', short_date); colon != text.npos;
         colon = text.find(':', colon + 1)) {
        if (!is_digit(text[colon - 1]) || (text[colon - 3] != ' ' && text[colon - 3] != 'T'))
            continue;
        std::size_t start = colon - short_date;
        if (start >= 2 && is_digit(text[start - 1]) && is_digit(text[start - 2])) start -= 2;
        std::string_view rest = text.substr(start, 2 * longest_time);
        const std::size_t size = rest.size();
        if (const auto time = take_time(rest, zone); time && start + size - rest.size() > colon)
            return time;
    }
    const auto counted = text.find("\":") == text.npos ? std::nullopt : counted_time_in(text);
    return counted ? std::optional{stamp{*counted}} : std::nullopt;
}

std::optional<log_time> parse_time(std::string_view text, const time_zone& zone) {
    const auto read = take_time(text, zone);
    return read && text.empty() ? std::optional{read->time} : std::nullopt;
}

std::string iso_text(log_time time) {
    const bool is_whole = time.time_since_epoch().count() % 1000 == 0;
    return cctz::format(is_whole ? "%E4Y-%m-%dT%H:%M:%SZ" : "%E4Y-%m-%dT%H:%M:%E3SZ", time, {});
}

} // namespace explain
