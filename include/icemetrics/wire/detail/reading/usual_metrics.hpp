#pragma once

#include <icemetrics/report/metric_map.hpp>
#include <icemetrics/report/metric_table.hpp>
#include <icemetrics/wire/detail/counter_openings.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace icemetrics::detail {

/// Most of a report is Iceberg's metrics, which Java and this library write in one order and
/// spelling. This recognises a run of those by comparing it with what the writer would write, and
/// stops at anything else, which is then the JSON parser's to read or refuse.
template <metric_enum Metric>
class usual_metrics {
public:
    /// `members` begins after the opening brace of `metrics`.
    explicit usual_metrics(std::string_view members) noexcept : rest_(members) {
        for (std::size_t index = 0; index < metric_count<Metric>; ++index) {
            const auto metric = static_cast<Metric>(index);
            if (row_of(metric).tier == metric_tier::extra) continue;
            std::string_view text = rest_;
            if (!take_member(text, metric)) continue;
            // What is left must be a whole list of members, with no comma at either end.
            if (text.starts_with(",\""))
                text.remove_prefix(1);
            else if (!text.starts_with('}'))
                return;
            rest_ = text;
            known_.present |= bit_of(metric);
        }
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
    bool take_member(std::string_view& text, Metric metric) noexcept {
        const std::size_t index = index_of(metric);
        const counter_opening& opening = counter_openings<Metric>[index];
        const bool opened =
            is_timer(metric)
                ? take(text, "\"") && take(text, wire_name(metric)) &&
                      take(text, R"(":{"count":)") &&
                      take_number(text, known_.timer_counts[timers_before<Metric>[index]]) &&
                      take(text, R"(,"time-unit":"nanoseconds","total-duration":)")
                : take(text, {opening.text.data(), opening.size});
        return opened && take_number(text, known_.values[index]) && take(text, "}");
    }

    [[gnu::always_inline]] static bool take(std::string_view& text,
                                            std::string_view part) noexcept {
        if (!text.starts_with(part)) return false;
        text.remove_prefix(part.size());
        return true;
    }

    /// Up to 18 digits, which cannot overflow, with no leading zero.
    static bool take_number(std::string_view& text, std::int64_t& number) noexcept {
        std::size_t digits = 0;
        std::int64_t value = 0;
        for (; digits < text.size() && digits < 18 && text[digits] >= '0' && text[digits] <= '9';
             ++digits)
            value = 10 * value + (text[digits] - '0');
        if (digits == 0 || (digits > 1 && text[0] == '0')) return false;
        text.remove_prefix(digits);
        number = value;
        return true;
    }

    std::string_view rest_;
    known_metrics<Metric> known_;
};

} // namespace icemetrics::detail
