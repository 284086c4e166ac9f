#pragma once

#include <icemetrics/reporters/series/detail/series_table.hpp>

#include <string>
#include <string_view>

// Names as opentelemetry-cpp's Prometheus exporter spells them, so that one dashboard serves both.
namespace icemetrics::detail {

inline constexpr std::string_view overflow_label = "otel_metric_overflow";

inline std::string prometheus_name(std::string_view dotted) {
    std::string name{dotted};
    for (char& c : name)
        if (c == '.') c = '_';
    return name;
}

/// The unit is added unless the name already says it.
inline std::string prometheus_name(const series_row& series) {
    std::string name = prometheus_name(series.name);
    const std::string_view in_unit = series.unit == "ms"   ? "milliseconds"
                                     : series.unit == "By" ? "bytes"
                                                           : "";
    if (name.find(in_unit) == std::string::npos) (name += '_') += in_unit;
    if (series.kind == series_kind::sum && !name.ends_with("_total")) name += "_total";
    return name;
}

} // namespace icemetrics::detail
