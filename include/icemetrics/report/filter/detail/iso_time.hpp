#pragma once

#include <icemetrics/support/detail/integers.hpp>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// Dates and times as Iceberg spells them in a filter: ISO 8601 text. They are our own because
// core.hpp may need no library, and `std::chrono::parse` is missing from the compilers we support.
namespace icemetrics::detail {

inline void append_padded(std::string& out, std::int64_t value, std::size_t width) {
    const std::string digits = std::to_string(value);
    if (digits.size() < width) out.append(width - digits.size(), '0');
    out += digits;
}

/// Engines spell infinity as their largest date; it becomes the calendar's last or first day.
inline std::string iso_date(std::int64_t days_since_epoch) {
    constexpr std::int64_t first = -12'687'428; // -32767-01-01
    constexpr std::int64_t last = 11'248'737;   // +32767-12-31
    const std::int64_t day = days_since_epoch < first  ? first
                             : days_since_epoch > last ? last
                                                       : days_since_epoch;
    const std::chrono::year_month_day date{
        std::chrono::sys_days{std::chrono::days{static_cast<int>(day)}}};
    const int year = static_cast<int>(date.year());
    std::string text = year < 0 ? "-" : year > 9999 ? "+" : "";
    append_padded(text, year < 0 ? -year : year, 4);
    append_padded(text += '-', static_cast<unsigned>(date.month()), 2);
    append_padded(text += '-', static_cast<unsigned>(date.day()), 2);
    return text;
}

inline std::string iso_time(std::int64_t nanos_since_midnight) {
    const std::int64_t seconds = nanos_since_midnight / 1'000'000'000;
    std::string text;
    append_padded(text, seconds / 3600, 2);
    append_padded(text += ':', seconds / 60 % 60, 2);
    append_padded(text += ':', seconds % 60, 2);
    if (const std::int64_t fraction = nanos_since_midnight % 1'000'000'000) {
        append_padded(text += '.', fraction, 9);
        text.erase(text.find_last_not_of('0') + 1);
    }
    return text;
}

template <class Duration>
std::string iso_timestamp(Duration since_epoch) {
    constexpr std::chrono::days day{1};
    const std::int64_t nanos = to_nanoseconds(since_epoch % day);
    const bool before_midnight = nanos < 0;
    return (iso_date(since_epoch / day - before_midnight) += 'T') +=
           iso_time(before_midnight ? nanos + to_nanoseconds(day) : nanos);
}

/// Reads the fixed-width parts of such a text from left to right. After a part that is not
/// there, `done()` stays false and the numbers mean nothing.
class iso_reader {
public:
    explicit iso_reader(std::string_view text) noexcept : rest_(text) {}

    [[nodiscard]] bool ok() const noexcept { return ok_; }
    [[nodiscard]] bool done() const noexcept { return ok_ && rest_.empty(); }
    [[nodiscard]] std::string_view rest() const noexcept { return rest_; }
    [[nodiscard]] bool at_digit() const noexcept {
        return !rest_.empty() && rest_[0] >= '0' && rest_[0] <= '9';
    }

    bool take(char wanted) noexcept {
        if (!rest_.starts_with(wanted)) return false;
        skip(1);
        return true;
    }

    void skip(std::size_t bytes) noexcept { rest_.remove_prefix(bytes); }
    void require(bool condition) noexcept { ok_ = ok_ && condition; }

    [[gnu::noinline]] int number(int digits) noexcept {
        int value = 0;
        for (; digits > 0 && at_digit(); --digits, skip(1)) value = value * 10 + (rest_[0] - '0');
        require(digits == 0);
        return value;
    }

    int number_after(char separator) noexcept {
        require(take(separator));
        return number(2);
    }

    /// One to nine digits of a second, in nanoseconds.
    std::int64_t fraction() noexcept {
        require(at_digit());
        std::int64_t nanos = 0;
        for (std::int64_t scale = 100'000'000; scale > 0 && at_digit(); scale /= 10)
            nanos += number(1) * scale;
        return nanos;
    }

    /// `YYYY-MM-DD`, in days since 1970.
    std::int64_t date() noexcept { return date_in(number(4)); }

    /// The same from `-MM-DD`, where the year has been read.
    std::int64_t date_in(int year) noexcept {
        const std::chrono::month month{static_cast<unsigned>(number_after('-'))};
        const std::chrono::day day{static_cast<unsigned>(number_after('-'))};
        const std::chrono::year_month_day civil{std::chrono::year{year}, month, day};
        require(civil.ok());
        return ok_ ? std::chrono::sys_days{civil}.time_since_epoch().count() : 0;
    }

    /// `HH:MM`, `HH:MM:SS` or `HH:MM:SS.f`, in nanoseconds since midnight.
    std::int64_t time_of_day() noexcept {
        const std::int64_t hour = number(2);
        const int minute = number_after(':');
        const bool has_seconds = take(':');
        const int second = has_seconds ? number(2) : 0;
        const bool has_fraction = has_seconds && rest_.size() > 1 && rest_[0] == '.' &&
                                  rest_[1] >= '0' && rest_[1] <= '9' && take('.');
        require(hour < 24 && minute < 60 && second < 60);
        return ((hour * 60 + minute) * 60 + second) * 1'000'000'000 +
               (has_fraction ? fraction() : 0);
    }

private:
    std::string_view rest_;
    bool ok_ = true;
};

/// Days since 1970.
inline std::optional<std::int64_t> parse_iso_date(std::string_view text) noexcept {
    iso_reader in{text};
    const std::int64_t days = in.date();
    return in.done() ? std::optional{days} : std::nullopt;
}

/// Microseconds since 1970. Seconds are optional, and no offset means UTC.
inline std::optional<std::int64_t> parse_iso_timestamp(std::string_view text) noexcept {
    iso_reader in{text};
    const std::int64_t days = in.date();
    in.require(in.take('T'));
    const std::int64_t nanos = in.time_of_day();

    int offset_minutes = 0;
    if (const int sign = in.take('+') ? 1 : in.take('-') ? -1 : 0) {
        const int hours = in.number(2);
        const int minutes = in.number_after(':');
        in.require(minutes < 60 && hours * 60 + minutes <= 18 * 60);
        offset_minutes = sign * (hours * 60 + minutes);
    } else {
        in.take('Z');
    }
    if (!in.done()) return std::nullopt;
    return (days * 24 * 60 - offset_minutes) * 60'000'000 + nanos / 1'000;
}

} // namespace icemetrics::detail
