#pragma once

#include <icemetrics/report/metric_map.hpp>
#include <icemetrics/report/metric_table.hpp>

#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>

namespace icemetrics::detail {

/// Where an operation's metrics lie in its cells. Each metric's value is at its own index. Timers
/// and the metrics that are absent until fed have a second cell, which counts the feedings.
template <metric_enum Metric>
struct cell_layout {
    /// Reported even when nothing was added, as zeros: a scan's counters, but for the extras.
    static constexpr metric_bits always_reported = [] {
        metric_bits bits = 0;
        if constexpr (std::same_as<Metric, scan_metric>)
            for (const Metric metric : all_metrics<Metric>)
                if (!is_timer(metric) && row_of(metric).tier != metric_tier::extra)
                    bits |= bit_of(metric);
        return bits;
    }();

    static constexpr std::size_t values = metric_count<Metric>;
    static constexpr std::size_t size =
        2 * values - static_cast<std::size_t>(std::popcount(always_reported));

    /// The metrics that have a second cell, in the order of those cells.
    static constexpr auto fed_metrics = [] {
        std::array<Metric, size - values> fed{};
        std::size_t next = 0;
        for (const Metric metric : all_metrics<Metric>)
            if (!(always_reported & bit_of(metric))) fed[next++] = metric;
        return fed;
    }();

    static constexpr auto feedings_cell = [] {
        std::array<std::uint8_t, values> cells{};
        for (std::size_t i = 0; i < fed_metrics.size(); ++i)
            cells[index_of(fed_metrics[i])] = static_cast<std::uint8_t>(values + i);
        return cells;
    }();

    /// For a constant metric the test folds away.
    [[gnu::always_inline]] static void add(auto& cells, Metric metric, std::int64_t n) noexcept {
        cells.add(index_of(metric), n);
        if (!(always_reported & bit_of(metric))) cells.add(feedings_cell[index_of(metric)], 1);
    }

    static void fill(known_metrics<Metric>& known,
                     const std::array<std::int64_t, size>& totals) noexcept {
        known.present = always_reported;
        for (std::size_t i = 0; i < values; ++i) known.values[i] = totals[i];
        for (std::size_t i = 0; i < fed_metrics.size(); ++i) {
            if (totals[values + i] == 0) continue;
            const Metric metric = fed_metrics[i];
            known.present |= bit_of(metric);
            if (is_timer(metric))
                known.timer_counts[timers_before<Metric>[index_of(metric)]] = totals[values + i];
        }
    }
};

} // namespace icemetrics::detail
