// Prints docs/metrics.md from the table of metrics.
#include <icemetrics/core.hpp>

#include <iostream>

namespace im = icemetrics;
using im::detail::metric_tier;

namespace {

template <im::metric_enum Metric>
void print_table(std::string_view heading, std::string_view note, bool extras) {
    constexpr bool from_summary = std::same_as<Metric, im::commit_metric>;
    std::cout << "\n## " << heading << "\n\n"
              << note << "\n\n| Metric | Unit | Meaning | "
              << (from_summary ? "Summary key | " : "") << "Series |\n|---|---|---|---|"
              << (from_summary ? "---|\n" : "\n");
    for (const Metric metric : im::all_metrics<Metric>) {
        const im::detail::metric_row& row = im::detail::row_of(metric);
        if ((row.tier == metric_tier::extra) != extras) continue;
        const char* const mark = row.tier == metric_tier::curated ? "**" : "";
        std::cout << "| `" << row.name << "` | "
                  << (im::detail::is_timer(metric) ? "timer" : im::wire_name(row.unit)) << " | "
                  << row.meaning << " | ";
        if (from_summary)
            std::cout << (row.summary_key.empty() ? "" : '`' + std::string{row.summary_key} + '`')
                      << " | ";
        std::cout << mark << '`' << row.otel_name << '`' << mark
                  << (row.kind == im::detail::metric_kind::gauge ? " (gauge) |\n" : " |\n");
    }
}

} // namespace

int main() {
    std::cout << "<!-- Generated: build/tests/tests/docs/metrics_page > docs/metrics.md -->\n"
                 "# Metrics\n\n"
                 "A metric's enumerator in `scan_metric` or `commit_metric` is its name with `_` "
                 "for `-`.\nThe series in bold are exported by default.\n";
    print_table<im::scan_metric>(
        "Scans", "Always reported, zeros included, unless the engine declares one unsupported.",
        false);
    print_table<im::scan_metric>(
        "Scan cost", "Not Iceberg's, and reported only when the engine feeds them.", true);
    print_table<im::commit_metric>(
        "Commits",
        "A summary key that is absent, or not an integer, gives no metric rather than zero.",
        false);
}
