#pragma once

#include <icemetrics/report/metric_map.hpp>
#include <icemetrics/report/metric_table.hpp>
#include <icemetrics/report/units.hpp>
#include <icemetrics/wire/detail/reading/field_reader.hpp>
#include <icemetrics/wire/detail/reading/json_token.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

namespace icemetrics::detail {

/// Nearly every counter is `{"unit":"count","value":1}`, which takes no search to recognise.
inline std::optional<counter_result> read_usual_counter(const json_token& node) noexcept {
    if (!node.is(json_kind::object) || node.size != 2) return std::nullopt;
    const json_token& name = node.begin().at[0];
    const json_token& value = node.begin().at[1];
    if (!name.is(json_kind::string) || !equals(name.key, "unit") || !value.is(json_kind::integer) ||
        !equals(value.key, "value"))
        return std::nullopt;
    if (equals(name.text(), wire_name(unit::count)))
        return counter_result{unit::count, value.integer};
    if (equals(name.text(), wire_name(unit::bytes)))
        return counter_result{unit::bytes, value.integer};
    return std::nullopt;
}

inline counter_result read_counter(field_reader& in, const json_token& node) {
    const json_token& name = in.required(in.object(node), "unit");
    const auto in_unit = spelled<unit>(in.string(name), unit_names);
    if (!in_unit) in.fail_as_unknown(name, "unit");
    return {in_unit.value_or(unit::undefined), in.int64(in.required(node, "value"))};
}

inline bool fits_in_nanoseconds(const timer_result& timer) noexcept {
    const std::int64_t length = nanoseconds_in(timer.time_unit);
    return timer.total_duration <= INT64_MAX / length && timer.total_duration >= INT64_MIN / length;
}

inline timer_result read_timer(field_reader& in, const json_token& node) {
    const std::int64_t count = in.int64(in.required(in.object(node), "count"));
    const json_token& name = in.required(node, "time-unit");
    const auto in_unit = spelled<time_unit>(in.string(name), time_unit_names);
    if (!in_unit) in.fail_as_unknown(name, "time unit");
    const timer_result timer{count, in_unit.value_or(time_unit::nanoseconds),
                             in.int64(in.required(node, "total-duration"))};
    if (!fits_in_nanoseconds(timer))
        in.fail(node, "does not fit in 64 bits of nanoseconds", "total-duration");
    return timer;
}

/// A metric that Java would not look at, and so never an error. Empty if it is neither a counter
/// nor a timer.
inline std::optional<custom_metric> read_custom_metric(const json_token& node) {
    const auto member = [&node](std::string_view name, json_kind kind) {
        const json_token* found = node.find(name);
        return found && found->is(kind) ? found : nullptr;
    };
    custom_metric metric;
    const json_token* name = member("unit", json_kind::string);
    if (const json_token* value = member("value", json_kind::integer); value && name) {
        const auto in_unit = spelled<unit>(name->text(), unit_names);
        metric.counter = {in_unit.value_or(unit::undefined), value->integer};
        if (!in_unit) metric.other_unit = name->text();
        return metric;
    }
    name = member("time-unit", json_kind::string);
    const json_token* count = member("count", json_kind::integer);
    const json_token* total = member("total-duration", json_kind::integer);
    if (!name || name->text().empty() || !count || !total) return std::nullopt;
    const auto in_unit = spelled<time_unit>(name->text(), time_unit_names);
    metric.timer = {count->integer, in_unit.value_or(time_unit::nanoseconds), total->integer};
    if (!in_unit) metric.other_unit = name->text();
    return metric;
}

/// Another client may mean something else by the name of one of our extra metrics. What does not
/// fit the table is kept beside it.
template <metric_enum Metric>
void read_extra_metric(const json_token& node, Metric metric, metric_map<Metric>& metrics) {
    std::optional<custom_metric> found = read_custom_metric(node);
    if (!found) return;
    const bool fits =
        found->other_unit.empty() &&
        (found->timer ? metrics.set(metric, *found->timer) : metrics.set(metric, *found->counter));
    if (!fits) metric_map_access::custom(metrics)[node.key] = std::move(*found);
}

template <metric_enum Metric>
void read_metrics(field_reader& in, const json_token& node, metric_map<Metric>& metrics) {
    std::array<const json_token*, metric_count<Metric>> known{};
    std::size_t expected = 0; // writers mostly keep the table's order
    for (const json_token& member : in.object(node)) {
        if (expected < known.size() && wire_name(all_metrics<Metric>[expected]) == member.key) {
            known[expected++] = &member;
        } else if (const auto metric = metric_named<Metric>(member.key)) {
            known[index_of(*metric)] = &member;
            expected = index_of(*metric) + 1;
        } else if (auto custom = read_custom_metric(member)) {
            metrics.set(member.key, std::move(*custom));
        }
    }
    for (const Metric metric : all_metrics<Metric>) {
        const json_token* member = known[index_of(metric)];
        if (!member) continue;
        if (row_of(metric).tier == metric_tier::extra)
            read_extra_metric(*member, metric, metrics);
        else if (is_timer(metric))
            metrics.set(metric, read_timer(in, *member));
        else if (const auto usual = read_usual_counter(*member))
            metrics.set(metric, *usual);
        else
            metrics.set(metric, read_counter(in, *member));
    }
}

} // namespace icemetrics::detail
