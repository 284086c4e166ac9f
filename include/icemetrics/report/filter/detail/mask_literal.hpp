#pragma once

#include <icemetrics/report/filter/detail/iso_time.hpp>
#include <icemetrics/report/filter/detail/murmur3.hpp>
#include <icemetrics/report/filter/literal.hpp>
#include <icemetrics/support/detail/decimal.hpp>
#include <icemetrics/support/detail/utf8.hpp>

#include <array>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// What Java's ExpressionUtil.sanitize makes of one literal, quirks included, so that masked
// filters from different clients can be compared.
namespace icemetrics::detail {

/// The time since 1970. Unless it was given, the clock is read once, when it is first needed.
class lazy_now {
public:
    lazy_now() = default;
    explicit lazy_now(std::chrono::system_clock::time_point given) noexcept : now_(given) {}

    std::chrono::microseconds get() noexcept {
        if (!now_) now_ = std::chrono::system_clock::now();
        return std::chrono::floor<std::chrono::microseconds>(now_->time_since_epoch());
    }

private:
    std::optional<std::chrono::system_clock::time_point> now_;
};

/// `before`, a number, `after` and `last`, in one allocation at most.
[[gnu::noinline]] inline std::string mask_text(std::string_view before, std::int64_t number,
                                               std::string_view after, std::string_view last) {
    std::array<char, 64> text;
    char* end = put_integer(text.data() + before.copy(text.data(), 16), number);
    end += after.copy(end, 12);
    end += last.copy(end, 12);
    return {text.data(), static_cast<std::size_t>(end - text.data())};
}

inline std::string mask_number(double value, std::string_view kind) {
    std::int32_t digits = 1;
    if (std::isinf(value))
        digits = INT32_MIN; // Java's cast saturates, and its + 1 wraps
    else if (value != 0 && !std::isnan(value))
        digits = static_cast<std::int32_t>(std::log10(std::fabs(value))) + 1;
    return mask_text("(", digits, "-digit-", kind);
}

inline std::string mask_integer(std::int64_t value) {
    // Java takes the logarithm of a double, which only for such small ones surely counts digits.
    if (value <= -1'000'000'000 || value >= 1'000'000'000)
        return mask_number(static_cast<double>(value), "int)");
    std::string masked = "(1-digit-int)";
    for (auto rest = static_cast<std::uint32_t>(value < 0 ? -value : value); rest >= 10; rest /= 10)
        ++masked[1];
    return masked;
}

inline std::string mask_by_hash(std::string_view text) {
    std::uint32_t hash = (murmur3(text) & 0x7FFFFFFFU) % 0x7FFFFFFFU;
    std::string masked = "(hash-00000000)";
    for (std::size_t at = masked.size() - 2; hash != 0; --at, hash >>= 4)
        masked[at] = "0123456789abcdef"[hash & 0xF];
    return masked;
}

constexpr std::string_view direction(bool past) noexcept {
    return past ? "-ago)" : "-from-now)";
}

inline std::string mask_date(std::int64_t day, std::int64_t today) {
    const std::int64_t days = day < today ? today - day : day - today;
    if (days == 0) return "(date-today)";
    return days < 90 ? mask_text("(date-", days, "-days", direction(day < today)) : "(date)";
}

inline std::string mask_timestamp(std::int64_t micros, std::int64_t now) {
    const bool past = micros < now;
    const std::int64_t minutes = (past ? now - micros : micros - now) / 60'000'000;
    const std::int64_t hours = minutes / 60;
    if (minutes < 5) return "(timestamp-about-now)";
    if (hours <= 72) return mask_text("(timestamp-", hours, "-hours", direction(past));
    if (hours / 24 < 90) return mask_text("(timestamp-", hours / 24, "-days", direction(past));
    return "(timestamp)";
}

/// `HH:MM[:SS[.f]]` by shape alone. Java's pattern leaves its dot unescaped, so any character
/// but a line break may stand before the fraction.
inline bool looks_like_a_time(std::string_view text) noexcept {
    iso_reader in{text};
    in.number(2);
    in.number_after(':');
    if (in.take(':')) {
        in.number(2);
        if (!in.rest().empty()) {
            const auto [point, length, valid] = first_character(in.rest());
            in.require(point != '\n' && point != '\r' && point != 0x85 && point != 0x2028 &&
                       point != 0x2029);
            in.skip(length);
            in.fraction();
        }
    }
    return in.done();
}

inline std::string mask_string(std::string_view text, lazy_now& now) {
    if (const auto day = parse_iso_date(text))
        return mask_date(*day, std::chrono::floor<std::chrono::days>(now.get()).count());
    if (const auto micros = parse_iso_timestamp(text))
        return mask_timestamp(*micros, now.get().count());
    return looks_like_a_time(text) ? "(time)" : mask_by_hash(text);
}

inline std::string mask_literal(const literal& value, lazy_now& now) {
    switch (value.kind()) {
    case literal_kind::boolean: return mask_by_hash(value.as_boolean() ? "true" : "false");
    case literal_kind::integer: return mask_integer(value.as_integer());
    case literal_kind::floating: return mask_number(value.as_floating(), "float)");
    case literal_kind::string: break;
    }
    return mask_string(value.as_string(), now);
}

} // namespace icemetrics::detail
