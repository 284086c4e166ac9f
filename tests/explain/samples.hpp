#pragma once

#include <icemetrics/icemetrics.hpp>

#include <doctest/doctest.h>

#include <cstdint>
#include <initializer_list>
#include <utility>

namespace im = icemetrics;
using enum im::scan_metric;

inline constexpr std::int64_t mebibyte = 1 << 20;

inline im::scan_report
scan_with(std::initializer_list<std::pair<im::scan_metric, std::int64_t>> metrics,
          im::filter filter = im::filter::eq("id", 7)) {
    im::scan_report report{.table_name = "prod.sales.orders", .filter = std::move(filter)};
    for (const auto& [metric, value] : metrics) report.metrics.set(metric, value);
    return report;
}

inline im::commit_report commit_after(std::int64_t attempts) {
    im::commit_report report{.table_name = "prod.sales.orders", .operation = "append"};
    report.metrics.set(im::commit_metric::attempts, attempts);
    report.metrics.set(im::commit_metric::total_duration, 250'000'000);
    report.metrics.set(im::commit_metric::added_data_files, 2);
    return report;
}
