#pragma once

#include <icemetrics/report/metric_map.hpp>
#include <icemetrics/report/metric_table.hpp>
#include <icemetrics/wire/detail/counter_openings.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace icemetrics::detail {

/// Most of a report is Iceberg's metrics, which Java and this library write in one order and
/// spelling. This recognises a run of those by comparing it with what the writer would write, and
/// stops at anything else, which is then the JSON parser's to read or refuse.
template <metric_enum Metric>
class usual_metrics {
public:
    /// `members` begins after the opening brace of `metrics`.
    explicit usual_metrics(std::string_view members) noexcept {
        cursor text{members.data(), members.data() + members.size()};
        for (std::size_t index = 0; index < metric_count<Metric>; ++index) {
            const auto metric = static_cast<Metric>(index);
            cursor ahead = text;
            if (row_of(metric).tier == metric_tier::extra || !take_member(ahead, metric)) continue;
            // What is left must be a whole list of members, with no comma at either end.
            if (ahead.sees(",\""))
                ++ahead.at;
            else if (!ahead.sees("}"))
                break;
            text = ahead;
            known_.present |= bit_of(metric);
        }
        rest_ = {text.at, text.left()};
    }

    /// The text after the run.
    [[nodiscard]] std::string_view rest() const noexcept { return rest_; }

    /// `metrics` holds what was read from the rest, which wins, as the last of two members does.
    void add_to(metric_map<Metric>& metrics) const noexcept {
        known_metrics<Metric>& later = metric_map_access::known(metrics);
        for (std::size_t index = 0; index < metric_count<Metric>; ++index) {
            const auto metric = static_cast<Metric>(index);
            if (!(known_.present & ~later.present & bit_of(metric))) continue;
            later.values[index] = known_.values[index];
            const std::size_t timer = timers_before<Metric>[index];
            if (is_timer(metric)) later.timer_counts[timer] = known_.timer_counts[timer];
        }
        later.present |= known_.present;
    }

private:
    // All inlined, so that the position stays in a register.
    struct cursor {
        const char* at;
        const char* end;

        [[nodiscard]] std::size_t left() const noexcept {
            return static_cast<std::size_t>(end - at);
        }

        [[nodiscard]] bool sees(std::string_view part) const noexcept {
            return left() >= part.size() && std::memcmp(at, part.data(), part.size()) == 0;
        }

        bool take(std::string_view part) noexcept {
            if (!sees(part)) return false;
            at += part.size();
            return true;
        }

        /// Up to 18 digits, which cannot overflow, with no leading zero.
        bool take_number(std::int64_t& number) noexcept {
            const char* const first = at;
            const char* const stop = left() > 18 ? at + 18 : end;
            std::int64_t value = 0;
            for (; at != stop && *at >= '0' && *at <= '9'; ++at) value = 10 * value + (*at - '0');
            number = value;
            return at - first == 1 || (at != first && *first != '0');
        }
    };

    bool take_member(cursor& text, Metric metric) noexcept {
        const std::size_t index = index_of(metric);
        const counter_opening& opening = counter_openings<Metric>[index];
        const bool opened =
            is_timer(metric)
                ? text.take("\"") && text.take(wire_name(metric)) && text.take(R"(":{"count":)") &&
                      text.take_number(known_.timer_counts[timers_before<Metric>[index]]) &&
                      text.take(R"(,"time-unit":"nanoseconds","total-duration":)")
                : text.take({opening.text.data(), opening.size});
        return opened && text.take_number(known_.values[index]) && text.take("}");
    }

    std::string_view rest_;
    known_metrics<Metric> known_;
};

} // namespace icemetrics::detail
