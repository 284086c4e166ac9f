#pragma once

#include <icemetrics/report/reports.hpp>
#include <icemetrics/reporters/series/detail/measurements.hpp>
#include <icemetrics/reporters/series/detail/prometheus_names.hpp>
#include <icemetrics/reporters/series/detail/series_table.hpp>
#include <icemetrics/support/detail/named_list.hpp>
#include <icemetrics/support/detail/properties.hpp>
#include <icemetrics/support/error_handler.hpp>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace icemetrics::detail {

/// The series of an engine's declared metrics, which follow the table's. The first ones to be
/// reported keep their places. Thread-safe; the error handler is called with no lock of this held.
class declared_series {
public:
    explicit declared_series(const char* reporter) noexcept : reporter_(reporter) {}

    /// As `measure` does for the table's metrics. A failed operation's counts are in no series.
    template <builtin_report Report>
    void measure([[maybe_unused]] const Report& report,
                 [[maybe_unused]] std::invocable<series_index, std::int64_t> auto add,
                 [[maybe_unused]] std::invocable<series_index, double> auto record) {
        if constexpr (!std::same_as<Report, failure_report>) {
            constexpr auto of =
                std::same_as<Report, scan_report> ? operation_kind::scan : operation_kind::commit;
            for (const auto& [name, metric] : report.metrics.custom()) {
                const auto series = metric.declared ? find(of, name, metric) : std::nullopt;
                if (!series) continue;
                if (metric.counter && metric.counter->value >= 0)
                    add(*series, metric.counter->value);
                if (metric.timer && metric.timer->total_duration >= 0)
                    record(*series, in_milliseconds(*metric.timer));
            }
        }
    }

    /// Of the table's series, or of one that `measure` has given. It never changes.
    [[nodiscard]] series_row row(series_index series) const noexcept {
        if (series < series_count) return series_table::rows[series];
        return rows_[series - series_count].view();
    }

private:
    static constexpr std::size_t longest_name = 100;

    struct own_row {
        std::string name;
        bool is_timer = false;
        bool in_bytes = false;

        [[nodiscard]] series_row view() const noexcept {
            if (is_timer)
                return {name, "A timer of the engine's own", series_kind::histogram, "ms"};
            return {name, "A counter of the engine's own", series_kind::sum, in_bytes ? "By" : ""};
        }
    };

    /// In lower case, with one `_` for each run of what is no ASCII letter or digit, and none at
    /// the ends. OpenTelemetry ignores case, and Prometheus takes nothing else.
    static std::string stem_of(std::string_view name) {
        std::string stem;
        for (const char c : in_lower_case(name)) {
            if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9'))
                stem += c;
            else if (!stem.empty() && stem.back() != '_')
                stem += '_';
        }
        if (stem.ends_with('_')) stem.pop_back();
        return stem;
    }

    /// In OpenTelemetry, or in a scrape, where a histogram has three names.
    static bool collide(const own_row& a, const own_row& b) {
        const std::string first = prometheus_name(a.view()), second = prometheus_name(b.view());
        for (const char* suffix : {"", "_bucket", "_count", "_sum"})
            if (first + suffix == second || second + suffix == first) return true;
        return a.name == b.name;
    }

    std::optional<series_index> find(operation_kind of, std::string_view name,
                                     const custom_metric& metric) {
        const bool in_bytes = metric.counter && metric.counter->unit == unit::bytes;
        const std::size_t form = metric.timer ? 2 : in_bytes ? 1 : 0;
        std::unique_lock lock{mutex_};
        auto& known = known_[static_cast<std::size_t>(of)][form];
        if (const auto* found = known.find(name)) return *found;
        if (refused_ == max_declared_series && used_ == max_declared_series) return std::nullopt;

        const std::string stem = stem_of(name);
        own_row row{"iceberg." + std::string{wire_name(of)} + ".custom." + stem,
                    metric.timer.has_value(), in_bytes};
        const char* cause = objection(stem, row);
        if (!cause) {
            rows_[used_] = std::move(row);
            auto& place = known[name];
            return place = series_count + used_++;
        }
        if (refused_ == max_declared_series) return std::nullopt;
        known[name] = std::nullopt; // so that it is told of once
        ++refused_;
        lock.unlock();
        raise_error(reporter_, in_quotes(name) + " has no series: " + cause);
        return std::nullopt;
    }

    /// Null if the row can have a series.
    [[nodiscard]] const char* objection(const std::string& stem, const own_row& row) const {
        if (stem.empty()) return "its name has no ASCII letter or digit";
        if (stem.size() > longest_name) return "its name is longer than 100 characters";
        if (used_ == max_declared_series) return "64 declared metrics have one already";
        const auto is_in_the_way = [&](const own_row& other) { return collide(row, other); };
        if (std::any_of(rows_.data(), rows_.data() + used_, is_in_the_way))
            return "another declared metric's has the same name";
        return nullptr;
    }

    const char* reporter_;
    std::mutex mutex_;
    std::array<own_row, max_declared_series> rows_;
    std::size_t used_ = 0;
    std::size_t refused_ = 0;
    // By the kind of operation, and by whether it is a count, a size or a timer.
    std::array<std::array<named_list<std::optional<series_index>>, 3>, 2> known_;
};

} // namespace icemetrics::detail
