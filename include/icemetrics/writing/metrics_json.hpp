#pragma once

#include <icemetrics/counting/units.hpp>
#include <icemetrics/report/metric_map.hpp>
#include <icemetrics/report/metric_table.hpp>
#include <icemetrics/writing/json_writer.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace icemetrics::detail {

/// All that stands before a counter's value when it has its usual unit. The size is fixed, so
/// that writing one is four vector moves.
struct counter_opening {
    std::array<char, 63> text{};
    std::uint8_t size = 0;
};

template <metric_enum Metric>
inline constexpr auto counter_openings = [] {
    std::array<counter_opening, metric_count<Metric>> openings{};
    for (const Metric metric : all_metrics<Metric>) {
        if (is_timer(metric)) continue;
        counter_opening& opening = openings[index_of(metric)];
        const std::array<std::string_view, 5> parts{"\"", wire_name(metric), R"(":{"unit":")",
                                                    wire_name(row_of(metric).unit),
                                                    R"(","value":)"};
        for (const std::string_view part : parts)
            for (const char c : part) opening.text.at(opening.size++) = c;
    }
    return openings;
}();

inline void write_counter(json_writer& out, std::string_view in_unit, std::int64_t value) {
    out.raw(R"(:{"unit":)");
    out.string(in_unit);
    out.raw(R"(,"value":)");
    out.integer(value);
    out.raw("}");
}

inline void write_timer(json_writer& out, const timer_result& timer,
                        std::string_view other_unit = {}) {
    out.raw(R"(:{"count":)");
    out.integer(timer.count);
    out.raw(R"(,"time-unit":)");
    out.string(other_unit.empty() ? wire_name(timer.time_unit) : other_unit);
    out.raw(R"(,"total-duration":)");
    out.integer(timer.total_duration);
    out.raw("}");
}

template <metric_enum Metric>
void write_known(json_writer& out, const metric_map<Metric>& metrics, Metric metric) {
    const known_metrics<Metric>& known = metric_map_access::known(metrics);
    const std::size_t index = index_of(metric);
    const counter_opening& opening = counter_openings<Metric>[index];
    if (opening.size != 0 && known.units[index] == usual_units<Metric>[index]) [[likely]] {
        char* at = out.reserve(sizeof opening + integer_width + 1);
        std::memcpy(at, &opening, sizeof opening);
        at = put_integer(at + opening.size, known.values[index]);
        *at++ = '}';
        return out.advance_to(at);
    }
    out.string(wire_name(metric));
    if (const auto timer = metrics.timer(metric)) return write_timer(out, *timer);
    write_counter(out, wire_name(static_cast<unit>(known.units[index])), known.values[index]);
}

template <metric_enum Metric>
void write_metrics(json_writer& out, const metric_map<Metric>& metrics) {
    out.raw(R"(,"metrics":{)");
    bool first = true;
    const auto separate = [&] {
        if (!first) out.raw(",");
        first = false;
    };
    for (metric_bits left = metric_map_access::known(metrics).present; left; left &= left - 1) {
        separate();
        write_known(out, metrics, static_cast<Metric>(std::countr_zero(left)));
    }
    for (const auto& [name, metric] : metrics.custom()) {
        separate();
        out.string(name);
        if (metric.timer)
            write_timer(out, *metric.timer, metric.other_unit);
        else if (metric.other_unit.empty())
            write_counter(out, wire_name(metric.counter->unit), metric.counter->value);
        else
            write_counter(out, metric.other_unit, metric.counter->value);
    }
    out.raw("}");
}

} // namespace icemetrics::detail
