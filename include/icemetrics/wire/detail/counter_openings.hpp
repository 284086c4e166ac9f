#pragma once

#include <icemetrics/report/metric_table.hpp>
#include <icemetrics/report/units.hpp>

#include <array>
#include <cstdint>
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

} // namespace icemetrics::detail
