#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace explain {

/// When a log says that something happened. A time with no zone is taken as UTC.
using log_time = std::chrono::sys_time<std::chrono::milliseconds>;

/// The first date and time in a log line's prefix or in the JSON around a report:
/// `2026-12-25T09:28:29.1Z`, `2026-12-25 09:28:29,120`, Go's `2026/12/25 09:28:29`, Spark's
/// `26/12/25 09:28:29`, or else a count since 1970 under a key such as `"ts"`.
std::optional<log_time> time_in(std::string_view text);

/// All of `text` in one of those forms, in which the seconds or the whole time may be left out.
std::optional<log_time> parse_time(std::string_view text);

/// `2026-12-25T09:28:29Z`
std::string iso_text(log_time time);

} // namespace explain
