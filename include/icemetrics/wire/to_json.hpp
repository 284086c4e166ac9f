#pragma once

#include <icemetrics/report/any_report.hpp>
#include <icemetrics/report/filter/filter.hpp>
#include <icemetrics/report/reports.hpp>
#include <icemetrics/wire/detail/writing/json_writer.hpp>
#include <icemetrics/wire/detail/writing/report_json.hpp>

#include <concepts>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace icemetrics {

/// What has a form on the wire.
template <class T>
concept wire_value =
    builtin_report<T> || std::same_as<T, filter> || std::same_as<T, metric_map<scan_metric>> ||
    std::same_as<T, metric_map<commit_metric>>;

namespace detail {

template <wire_value T, std::invocable<std::string_view> Sink>
void write_json_to(const T& value, Sink sink) {
    json_writer out{[](void* to, std::string_view chunk) { (*static_cast<Sink*>(to))(chunk); },
                    &sink};
    write_json(out, value);
    out.flush();
}

} // namespace detail

/// Appends what `to_json` returns. Allocates nothing if `out` has the capacity, unless the filter
/// is nested more than 64 deep.
template <wire_value T>
void append_json(std::string& out, const T& value) {
    detail::write_json_to(value, [&out](std::string_view chunk) { out.append(chunk); });
}

/// A report as a ReportMetricsRequest, with Java's keys, order and shapes; its metrics as the
/// `metrics` object; or a filter as an Iceberg expression. Always valid JSON, on one line.
template <wire_value T>
[[nodiscard]] std::string to_json(const T& value) {
    std::string json;
    append_json(json, value);
    return json;
}

/// Writes into the caller's buffer, with no terminator, and returns the size of the whole text.
/// If that is more than `buffer.size()`, the buffer holds only its beginning.
template <wire_value T>
[[nodiscard]] std::size_t to_json(const T& value, std::span<char> buffer) {
    std::size_t size = 0;
    detail::write_json_to(value, [&](std::string_view chunk) {
        if (size < buffer.size()) chunk.copy(buffer.data() + size, buffer.size() - size);
        size += chunk.size();
    });
    return size;
}

/// A type with no `to_json` of its own is written as Java writes a report that it does not know.
template <std::same_as<any_report> Any>
[[nodiscard]] std::string to_json(const Any& report) {
    return report.json().value_or(R"({"report-type":"unknown"})");
}

} // namespace icemetrics
