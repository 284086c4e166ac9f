#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace plan {

/// "2024-01-31", as days since 1970.
std::optional<std::int64_t> parse_date(std::string_view text);

/// "23:59", "23:59:58" or "23:59:58.5", as microseconds since midnight.
std::optional<std::int64_t> parse_time(std::string_view text);

/// A date, "T" and a time, as microseconds since 1970.
std::optional<std::int64_t> parse_timestamp(std::string_view text);

/// A timestamp followed by "Z" or an offset such as "+05:30", as microseconds since 1970 in UTC.
std::optional<std::int64_t> parse_timestamptz(std::string_view text);

} // namespace plan
