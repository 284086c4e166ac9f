#pragma once

#include <icemetrics/explain/detail/quantities.hpp>
#include <icemetrics/explain/filter_text.hpp>
#include <icemetrics/explain/findings.hpp>
#include <icemetrics/explain/scan_cost.hpp>
#include <icemetrics/report/metric_map.hpp>
#include <icemetrics/support/printable.hpp>
#include <icemetrics/support/string_map.hpp>

#include <fmt/format.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// The parts that every explanation is made of. What a report lacks gives an empty text, and an
// empty text takes no room.
namespace icemetrics::detail {

inline std::string joined(std::initializer_list<std::string_view> parts,
                          std::string_view separator = ", ") {
    std::string text;
    for (const std::string_view part : parts)
        if (!part.empty()) text.append(text.empty() ? "" : separator).append(part);
    return text;
}

/// `text` between two others, unless it is empty.
inline std::string framed(std::string_view before, std::string_view text,
                          std::string_view after = {}) {
    return text.empty() ? "" : std::string{before}.append(text).append(after);
}

inline std::string brief_name(std::string_view name) {
    return printable(clipped(name, 200));
}

inline std::string filter_text(const filter& root, std::size_t most_bytes) {
    return root.op() == filter_op::always_true ? "(no filter)" : brief_sql(root, most_bytes);
}

using reported = std::optional<std::int64_t>;

inline reported unless_zero(reported value) noexcept {
    return value == 0 ? std::nullopt : value;
}

inline std::string number_text(reported value, std::string_view after = {}) {
    return value ? grouped(*value).append(after) : "";
}

inline std::string count_text(reported count, std::string_view one, std::string_view many = {}) {
    return count ? counted(*count, one, many) : "";
}

inline std::string bytes_text(reported bytes) {
    return bytes ? human_bytes(*bytes) : "";
}

inline std::string time_text(reported nanoseconds) {
    return nanoseconds ? human_duration(std::chrono::nanoseconds{*nanoseconds}) : "";
}

inline std::string custom_text(const std::pair<std::string, custom_metric>& entry) {
    const auto& [name, metric] = entry;
    const std::int64_t value = metric.timer ? metric.timer->total_duration : metric.counter->value;
    std::string text = brief_name(name) + ' ';
    if (!metric.other_unit.empty())
        return text + grouped(value) + ' ' + brief_name(metric.other_unit);
    if (metric.timer) return text + human_duration(metric.timer->total());
    return text + (metric.counter->unit == unit::bytes ? human_bytes(value) : grouped(value));
}

/// A heading and labelled rows.
class text_block {
public:
    explicit text_block(std::string heading) : text_(std::move(heading += '\n')) {}

    void row(std::string_view label, std::string_view value) {
        if (!value.empty()) text_ += fmt::format("  {:<11}{}\n", label, value);
    }

    void rows(std::string_view label, std::string_view first, std::string_view second) {
        row(label, first);
        row(first.empty() ? label : "", second);
    }

    /// The bar shows what was kept, so a short one is good.
    void bar_row(std::string_view label, const pruning& stage, std::string_view kept,
                 std::string_view skipped) {
        const auto efficiency = stage.efficiency();
        if (!efficiency) return;
        row(label, fmt::format("{}  {} of {} {}, {} {}", bar(*ratio(stage.kept, stage.total())),
                               grouped(stage.kept), grouped(stage.total()), kept,
                               percent(*efficiency), skipped));
    }

    void files_row(const pruning& files) {
        bar_row("files", files, "kept", "pruned within scanned manifests");
    }

    template <metric_enum Metric>
    void custom_row(const metric_map<Metric>& metrics) {
        row("other", listed(metrics.custom(), 12, custom_text));
    }

    void metadata_row(const string_map& metadata) {
        row("metadata", listed(metadata, 12, [](const string_map::value_type& entry) {
                return brief_name(entry.first) + '=' + brief_name(entry.second);
            }));
    }

    void warn(std::string_view message) { text_ += fmt::format("  ! {}\n", message); }

    void add(const std::vector<finding>& all) {
        for (const finding& found : all)
            warn(fmt::format("{}\n    {}", found.message, found.advice));
    }

    [[nodiscard]] std::string text() && noexcept { return std::move(text_); }

private:
    std::string text_;
};

} // namespace icemetrics::detail
