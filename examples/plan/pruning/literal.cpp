#include "pruning/literal.hpp"

#include "pruning/temporal.hpp"
#include "support/text.hpp"

#include <icemetrics/core.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>

namespace plan {
namespace {

constexpr std::int64_t max_decimal_digits = 38;

std::optional<std::string> parse_hex(std::string_view text) {
    std::string bytes;
    for (; text.size() >= 2; text.remove_prefix(2)) {
        const auto byte = parse_integer<unsigned>(text.substr(0, 2), 16);
        if (!byte) return std::nullopt;
        bytes += static_cast<char>(*byte);
    }
    return text.empty() ? std::optional{bytes} : std::nullopt;
}

std::optional<value> parse_uuid(std::string text) {
    if (text.size() != 36 || std::erase(text, '-') != 4) return std::nullopt;
    const auto bytes = parse_hex(text);
    if (!bytes) return std::nullopt;
    return decode_value({.id = type_id::uuid}, *bytes);
}

enum class rounding { exact, half_up };

/// Reads "-12.5" or "1e3" as the unscaled value of a decimal with `scale` places.
std::optional<integer> parse_decimal(std::string_view text, int scale, rounding mode) {
    std::int64_t shift = scale; // how far the point moves to the right
    if (const auto mark = text.find_first_of("Ee"); mark != text.npos) {
        const std::string_view power = text.substr(mark + 1);
        const auto exponent = parse_integer<int>(power.substr(power.starts_with('+') ? 1 : 0));
        if (!exponent) return std::nullopt;
        shift += *exponent;
        text = text.substr(0, mark);
    }
    const bool negative = text.starts_with('-');
    std::string digits{text.substr(negative || text.starts_with('+') ? 1 : 0)};
    if (const auto point = digits.find('.'); point != std::string::npos) {
        digits.erase(point, 1);
        shift -= std::ssize(digits) - static_cast<std::int64_t>(point);
    }
    if (digits.empty() || digits.find_first_not_of("0123456789") != std::string::npos)
        return std::nullopt;
    digits.erase(0, digits.find_first_not_of('0'));
    if (digits.empty()) return 0;

    const std::int64_t whole_digits = std::ssize(digits) + shift;
    if (whole_digits > max_decimal_digits) return std::nullopt;
    const auto kept = static_cast<std::size_t>(std::max<std::int64_t>(whole_digits, 0));
    if (mode == rounding::exact && digits.find_first_not_of('0', kept) != std::string::npos)
        return std::nullopt;
    digits.resize(kept + 1, '0');
    integer number = 0;
    for (std::size_t i = 0; i < kept; ++i) number = number * 10 + (digits[i] - '0');
    if (whole_digits >= 0 && digits[kept] >= '5') ++number;
    return negative ? -number : number;
}

std::optional<value> within_64_bits(std::optional<integer> number) {
    if (!number || *number != static_cast<std::int64_t>(*number)) return std::nullopt;
    return *number;
}

std::optional<value> from_text(std::string_view text, const data_type& type) {
    switch (type.id) {
    case type_id::string: return std::string{text};
    case type_id::decimal: return parse_decimal(text, type.scale, rounding::exact);
    case type_id::date:
    case type_id::time:
    case type_id::timestamp:
    case type_id::timestamptz:
    case type_id::timestamp_ns:
    case type_id::timestamptz_ns: return within_64_bits(parse_temporal(text, type));
    case type_id::uuid: return parse_uuid(std::string{text});
    case type_id::fixed:
        if (std::ssize(text) != std::int64_t{2} * type.length) return std::nullopt;
        [[fallthrough]];
    case type_id::binary: return parse_hex(text);
    default: return std::nullopt;
    }
}

constexpr double largest_float = std::numeric_limits<float>::max();

template <class Number>
std::optional<value> from_number(Number number, const data_type& type) {
    // As in Java, a number is microseconds even for a column of nanoseconds.
    if constexpr (std::integral<Number>)
        if (type.is_integral())
            return within_64_bits(integer{number} * type.ticks_per_microsecond());
    const auto wide = static_cast<double>(number);
    switch (type.id) {
    case type_id::float32:
        return real{std::abs(wide) > largest_float ? wide : static_cast<float>(number)};
    case type_id::float64: return real{wide};
    case type_id::decimal:
        return parse_decimal(fmt::to_string(number), type.scale, rounding::half_up);
    default: return std::nullopt;
    }
}

} // namespace

std::optional<value> convert_literal(const icemetrics::literal& literal, const data_type& type) {
    using kind = icemetrics::literal_kind;
    if (literal.kind() == kind::string) return from_text(literal.as_string(), type);
    if (literal.kind() == kind::integer) return from_number(literal.as_integer(), type);
    if (literal.kind() == kind::floating) return from_number(literal.as_floating(), type);
    if (type.id != type_id::boolean) return std::nullopt;
    return integer{literal.as_boolean()};
}

int out_of_range(const value& literal, const data_type& type) {
    if (type.id == type_id::float32) {
        const double number = std::get<real>(literal).number;
        if (std::abs(number) > largest_float) return number < 0 ? -1 : 1;
    } else if (type.id == type_id::int32 || type.id == type_id::date) {
        const integer number = std::get<integer>(literal);
        if (number != static_cast<std::int32_t>(number)) return number < 0 ? -1 : 1;
    }
    return 0;
}

} // namespace plan
