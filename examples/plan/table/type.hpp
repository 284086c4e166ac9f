#pragma once

#include <string>
#include <string_view>

namespace plan {

enum class type_id {
    boolean,
    int32,
    int64,
    float32,
    float64,
    decimal,
    date,
    time,
    timestamp,
    timestamptz,
    timestamp_ns,
    timestamptz_ns,
    string,
    uuid,
    fixed,
    binary,
    unknown,
    variant,
    geometry,
    geography,
    structure,
    list,
    map,
};

struct data_type {
    type_id id = type_id::int32;
    int length = 0; ///< a decimal's precision, or the bytes of a fixed
    int scale = 0;

    [[nodiscard]] bool is_nested() const { return id >= type_id::structure; }
    /// An int or long, or a date or time, which are stored as one.
    [[nodiscard]] bool is_integral() const {
        return id == type_id::int32 || id == type_id::int64 ||
               (id >= type_id::date && id <= type_id::timestamptz_ns);
    }
    [[nodiscard]] bool is_timestamp() const {
        return id >= type_id::timestamp && id <= type_id::timestamptz_ns;
    }
    /// Of a time or a timestamp.
    [[nodiscard]] int ticks_per_microsecond() const {
        return id == type_id::timestamp_ns || id == type_id::timestamptz_ns ? 1000 : 1;
    }
    /// It has no literals, and so can only be tested for null.
    [[nodiscard]] bool is_opaque() const { return id >= type_id::unknown; }
    [[nodiscard]] bool is_floating() const {
        return id == type_id::float32 || id == type_id::float64;
    }
};

/// Reads a type as table metadata names it: "long", "decimal(9, 2)", "struct".
data_type parse_type(std::string_view name);
std::string to_string(const data_type& type);

} // namespace plan
