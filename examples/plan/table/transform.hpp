#pragma once

#include "table/type.hpp"
#include "table/value.hpp"

#include <string_view>

namespace plan {

/// `none` is Iceberg's "void". An `unknown` transform prunes nothing, as the specification asks.
enum class transform_id { identity, bucket, truncate, year, month, day, hour, none, unknown };

/// Derives a partition value from a column's value.
struct transform {
    transform_id id = transform_id::identity;
    int width = 0; ///< the number of buckets, or the width of a truncation

    bool operator==(const transform&) const = default;

    /// Whether a greater value never has a smaller result, and only null has the result null.
    [[nodiscard]] bool keeps_order() const {
        return id != transform_id::bucket && id < transform_id::none;
    }
    [[nodiscard]] bool accepts(const data_type& source) const;
    [[nodiscard]] data_type result_type(const data_type& source) const;

    /// Needs a type that it accepts, and a value that is not null.
    [[nodiscard]] value apply(const data_type& source, const value& input) const;
};

/// Reads "day" or "bucket[16]".
transform parse_transform(std::string_view name);

/// `number` as Java's int or long arithmetic leaves it in a value of this type.
integer wrap_around(const data_type& type, integer number);

} // namespace plan
