#include "metrics_text.hpp"

#include <unordered_map>
#include <utility>

namespace explain::java {
namespace {

char lower_case(char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

void replace_first(std::string& text, std::string_view part, std::string_view with) {
    if (const auto at = text.find(part); at != text.npos) text.replace(at, part.size(), with);
}

std::string wire_spelling(std::string_view member) {
    std::string camel{member};
    replace_first(camel, "DVs", "Dvs");
    replace_first(camel, "FilesSizeInBytes", "FilesSizeBytes");
    std::string name;
    for (const char c : camel)
        (lower_case(c) != c && !name.empty() ? name += '-' : name) += lower_case(c);
    return name;
}

struct text_hash : std::hash<std::string_view> {
    using is_transparent = void;
};

/// Each spelling is worked out once.
template <im::metric_enum Metric>
std::optional<Metric> metric_of(std::string_view member) {
    constexpr std::size_t most_spellings = 256;
    static std::unordered_map<std::string, Metric, text_hash, std::equal_to<>> known;
    if (const auto found = known.find(member); found != known.end()) return found->second;
    const std::string name = wire_spelling(member);
    for (const Metric metric : im::all_metrics<Metric>) {
        if (wire_name(metric) != name) continue;
        if (known.size() < most_spellings) known.emplace(member, metric);
        return metric;
    }
    return std::nullopt;
}

template <class Unit>
    requires std::is_enum_v<Unit>
Unit read_unit(cursor& in, Unit last, std::string_view where) {
    const std::string_view word = in.word();
    for (int number = 0; number <= static_cast<int>(last); ++number)
        if (const auto unit = static_cast<Unit>(number);
            std::ranges::equal(word, wire_name(unit), {}, lower_case))
            return unit;
    in.fail(where, "a known unit");
}

/// `PT1H2M3.456S` in nanoseconds. Java gives each part of a negative duration its own sign.
std::int64_t read_duration(cursor& in, std::string_view where) {
    constexpr std::int64_t second = 1'000'000'000;
    in.require("PT", where);
    std::int64_t total = 0;
    do {
        const bool negative = in.rest.starts_with('-');
        std::int64_t part = in.required_integer(where);
        std::int64_t fraction = 0;
        if (in.take("."))
            for (std::int64_t scale = second / 10;
                 !in.rest.empty() && in.rest[0] >= '0' && in.rest[0] <= '9'; scale /= 10) {
                fraction += (in.rest[0] - '0') * scale;
                in.rest.remove_prefix(1);
            }
        const std::int64_t length = in.take("S")   ? second
                                    : in.take("M") ? 60 * second
                                    : in.take("H") ? 3600 * second
                                                   : 0;
        if (length == 0) in.fail(where, "a duration such as PT1M2.5S");
        if (__builtin_mul_overflow(part, length, &part) ||
            __builtin_add_overflow(part, negative ? -fraction : fraction, &part) ||
            __builtin_add_overflow(total, part, &total))
            throw im::error{std::string{where}, "does not fit in 64 bits of nanoseconds"};
    } while (!in.take(","));
    return total;
}

im::counter_result read_counter(cursor& in, std::string_view where) {
    in.require("unit=", where);
    const im::unit unit = read_unit(in, im::unit::undefined, where);
    in.require(",", where);
    in.require("value=", where);
    return {unit, in.required_integer(where)};
}

im::timer_result read_timer(cursor& in, std::string_view where) {
    in.require("timeUnit=", where);
    im::timer_result timer{.time_unit = read_unit(in, im::time_unit::days, where),
                           .total_duration = 1};
    in.require(",", where);
    in.require("totalDuration=", where);
    timer.total_duration = read_duration(in, where) / timer.total().count();
    in.require("count=", where);
    timer.count = in.required_integer(where);
    return timer;
}

template <im::metric_enum Metric>
void read_members(cursor& in, im::metric_map<Metric>& metrics, reading& state) {
    if (in.take("}")) return;
    std::string_view member;
    const auto store = [&](auto result) {
        in.require("}", member);
        const std::optional<Metric> metric = metric_of<Metric>(member);
        if (!(metric ? metrics.set(*metric, result) : metrics.set(wire_spelling(member), result)))
            throw im::error{std::string{member}, "is the wrong kind of result"};
    };
    do {
        state.count_value();
        member = in.word();
        if (member.empty() || !in.take("=")) in.fail("metrics", "a metric's name and \"=\"");
        if (in.take("CounterResult{"))
            store(read_counter(in, member));
        else if (in.take("TimerResult{"))
            store(read_timer(in, member));
        else if (!in.take("null"))
            in.fail(member, "CounterResult, TimerResult or null");
    } while (in.take(","));
    in.require("}", member);
}

} // namespace

void read_metrics(cursor& in, im::metric_map<im::scan_metric>& metrics, reading& state) {
    read_members(in, metrics, state);
}

void read_metrics(cursor& in, im::metric_map<im::commit_metric>& metrics, reading& state) {
    read_members(in, metrics, state);
}

} // namespace explain::java
