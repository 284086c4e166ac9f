#include "table/transform.hpp"

#include "support/text.hpp"

#include <murmurhash.h>

#include <algorithm>
#include <chrono>

namespace plan {
namespace {

integer floor_div(integer number, integer divisor) {
    return number / divisor - (number % divisor < 0 ? 1 : 0);
}

integer months_since_1970(integer days) {
    // The calendar repeats every 400 years, which brings any date within std::chrono's range.
    constexpr integer days_per_cycle = 146'097;
    const integer cycles = floor_div(days, days_per_cycle);
    const std::chrono::year_month_day date{
        std::chrono::sys_days{std::chrono::days{static_cast<int>(days - cycles * days_per_cycle)}}};
    return (cycles * 400 + int{date.year()} - 1970) * 12 + unsigned{date.month()} - 1;
}

std::string big_endian_bytes(integer number, int size) {
    std::string bytes;
    while (size-- > 0) bytes += static_cast<char>(number >> (8 * size));
    return bytes;
}

std::string bytes_to_hash(const data_type& type, const value& input) {
    if (const auto* bytes = std::get_if<std::string>(&input)) return *bytes;
    if (const auto* id = std::get_if<uuid>(&input))
        return big_endian_bytes(id->high, 8) + big_endian_bytes(id->low, 8);
    const integer number = std::get<integer>(input);
    if (type.id == type_id::decimal) { // the fewest bytes that keep the sign
        int size = 1;
        while (number >> (8 * size - 1) != 0 && number >> (8 * size - 1) != -1) ++size;
        return big_endian_bytes(number, size);
    }
    std::string bytes = big_endian_bytes(floor_div(number, type.ticks_per_microsecond()), 8);
    std::ranges::reverse(bytes);
    return bytes;
}

integer bucket_of(const std::string& bytes, int buckets) {
    std::uint32_t hash = 0;
    lmmh_x86_32(bytes.data(), static_cast<unsigned>(bytes.size()), 0, &hash);
    return integer{hash & 0x7FFFFFFFU} % buckets;
}

value truncated(const data_type& type, const value& input, int width) {
    if (const auto* number = std::get_if<integer>(&input))
        return wrap_around(type, floor_div(*number, width) * width);
    const auto& bytes = std::get<std::string>(input);
    std::size_t end = 0;
    for (int kept = 0; kept < width && end < bytes.size(); ++kept) {
        ++end;
        while (type.id == type_id::string && end < bytes.size() && (bytes[end] & 0xC0) == 0x80)
            ++end; // the rest of a code point
    }
    return bytes.substr(0, end);
}

integer time_units(transform_id unit, const data_type& type, integer time) {
    const integer day = micros_per_day * type.ticks_per_microsecond();
    if (unit == transform_id::hour) return floor_div(time, day / 24);
    const integer days = type.id == type_id::date ? time : floor_div(time, day);
    if (unit == transform_id::day) return days;
    const integer months = months_since_1970(days);
    return unit == transform_id::month ? months : floor_div(months, 12);
}

} // namespace

transform parse_transform(std::string_view name) {
    using enum transform_id;
    for (const auto& [known, id] : {std::pair{"identity", identity},
                                    {"year", year},
                                    {"month", month},
                                    {"day", day},
                                    {"hour", hour},
                                    {"void", none}})
        if (name == known) return {.id = id};
    for (const auto& [prefix, id] : {std::pair{"bucket[", bucket}, {"truncate[", truncate}}) {
        const auto width = parse_integer<int>(between(name, prefix, "]").value_or("0"));
        if (width > 0) return {.id = id, .width = *width};
    }
    return {.id = unknown};
}

bool transform::accepts(const data_type& source) const {
    using enum type_id;
    switch (id) {
    case transform_id::identity: return true;
    case transform_id::bucket:
        return source.id != boolean && !source.is_floating() && !source.is_opaque();
    case transform_id::truncate:
        return source.id == int32 || source.id == int64 || source.id == decimal ||
               source.id == string || source.id == binary;
    case transform_id::year:
    case transform_id::month:
    case transform_id::day: return source.is_timestamp() || source.id == date;
    case transform_id::hour: return source.is_timestamp();
    case transform_id::none: return !source.is_nested();
    default: return false;
    }
}

data_type transform::result_type(const data_type& source) const {
    switch (id) {
    case transform_id::identity:
    case transform_id::truncate:
    case transform_id::none: return source;
    case transform_id::day: return {.id = type_id::date};
    case transform_id::unknown: return {.id = type_id::binary};
    default: return {.id = type_id::int32};
    }
}

value transform::apply(const data_type& source, const value& input) const {
    switch (id) {
    case transform_id::identity: return input;
    case transform_id::bucket: return bucket_of(bytes_to_hash(source, input), width);
    case transform_id::truncate: return truncated(source, input, width);
    case transform_id::none:
    case transform_id::unknown: return {};
    default:
        return wrap_around(result_type(source), time_units(id, source, std::get<integer>(input)));
    }
}

integer wrap_around(const data_type& type, integer number) {
    if (type.id == type_id::decimal) return number;
    if (type.id == type_id::int32 || type.id == type_id::date)
        return static_cast<std::int32_t>(number);
    return static_cast<std::int64_t>(number);
}

} // namespace plan
