#pragma once

#include "table/value.hpp"

#include <optional>
#include <string_view>

namespace plan {

/// A date, a time or a timestamp in ISO 8601, in the unit of `type`. As in Java, `T` and `Z` have
/// either case, a year may have a sign and a fifth digit, and a point needs no fraction.
std::optional<integer> parse_temporal(std::string_view text, const data_type& type);

} // namespace plan
