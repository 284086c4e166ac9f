#include "table/value.hpp"

#include "support/error.hpp"

#include <bit>
#include <cmath>

namespace plan {
namespace {

/// Two's complement, from the most significant byte on.
template <class Iterator>
integer signed_bytes(Iterator first, const Iterator& last) {
    integer number = static_cast<unsigned char>(*first) < 0x80 ? 0 : -1;
    for (; first != last; ++first) number = number << 8 | static_cast<unsigned char>(*first);
    return number;
}

integer big_endian(std::string_view bytes) {
    return signed_bytes(bytes.begin(), bytes.end());
}

integer little_endian(std::string_view bytes) {
    return signed_bytes(bytes.rbegin(), bytes.rend());
}

} // namespace

std::strong_ordering real::operator<=>(const real& other) const {
    if (std::isnan(number) || std::isnan(other.number))
        return std::isnan(number) <=> std::isnan(other.number);
    return std::strong_order(number, other.number);
}

bool is_nan(const value& v) {
    const real* held = std::get_if<real>(&v);
    return held != nullptr && std::isnan(held->number);
}

value decode_value(const data_type& type, std::string_view bytes) {
    // The size decides, not the type: files from before a promotion keep their 4-byte bounds.
    const std::size_t size = bytes.size();
    if (type.is_timestamp() && size == 4) // it was a date
        return little_endian(bytes) * micros_per_day * type.ticks_per_microsecond();
    if (type.is_integral() && (size == 4 || size == 8)) return little_endian(bytes);
    switch (type.id) {
    case type_id::boolean:
        if (size == 1) return integer{bytes[0] != 0};
        break;
    case type_id::float32:
    case type_id::float64:
        if (size == 4)
            return real{std::bit_cast<float>(static_cast<std::int32_t>(little_endian(bytes)))};
        if (size == 8)
            return real{std::bit_cast<double>(static_cast<std::int64_t>(little_endian(bytes)))};
        break;
    case type_id::decimal:
        if (size >= 1 && size <= 16) return big_endian(bytes);
        break;
    case type_id::uuid:
        if (size == 16)
            return uuid{static_cast<std::int64_t>(big_endian(bytes.substr(0, 8))),
                        static_cast<std::int64_t>(big_endian(bytes.substr(8)))};
        break;
    default:
        if (!type.is_integral()) return std::string{bytes};
    }
    fail("{} bytes are not a value of type {}", size, to_string(type));
}

} // namespace plan
