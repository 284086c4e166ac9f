#pragma once

#include "table/value.hpp"

#include <icemetrics/core.hpp>

#include <optional>

namespace plan {

/// A filter's literal as a value of `type`, by Java's conversions. Empty if there is none.
/// Text is read as Iceberg writes values in JSON: ISO 8601 for dates and times (a timestamptz has
/// an offset, a timestamp has none), and hexadecimal for fixed and binary.
std::optional<value> convert_literal(const icemetrics::literal& literal, const data_type& type);

/// Whether a converted literal lies below (-1) or above (1) all that `type` can hold; else 0.
int out_of_range(const value& literal, const data_type& type);

} // namespace plan
