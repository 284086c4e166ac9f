#include "harness/sample_reports.hpp"
#include "sdk.hpp"

#include <icemetrics/prometheus.hpp>

#include <opentelemetry/exporters/prometheus/exporter_utils.h>
#include <prometheus/text_serializer.h>

#include <set>
#include <sstream>

namespace {

/// The lines of a scrape, without the buckets, which are the host's to choose.
std::set<std::string> scraped_lines(std::vector<prometheus::MetricFamily> families) {
    for (auto& family : families)
        for (auto& metric : family.metric) metric.timestamp_ms = 0;
    std::istringstream text{prometheus::TextSerializer{}.Serialize(families)};
    std::set<std::string> lines;
    for (std::string line; std::getline(text, line);)
        if (line.find("_bucket{") == std::string::npos) lines.insert(line);
    return lines;
}

} // namespace

TEST_CASE("prometheus_reporter gives the scrape that the SDK's Prometheus exporter gives") {
    const sdk::meters sdk;
    prometheus::Registry registry;
    const im::series_options options{.all_series = true};
    const im::context<im::noop_storage, im::chain<im::otel_reporter, im::prometheus_reporter>> both{
        std::in_place, im::otel_reporter{sdk.provider, options},
        im::prometheus_reporter{registry, options}};
    im::scan_report scan = harness::full_scan();
    for (const std::string name :
         {"Cache Hits!", "files-total", "bytes-read", "in-milliseconds", "1--2"}) {
        scan.metrics.set("a" + name, {.counter = {{im::unit::count, 3}}, .declared = true});
        scan.metrics.set("b" + name, {.counter = {{im::unit::bytes, 4}}, .declared = true});
        scan.metrics.set("c" + name, {.timer = {{2, im::time_unit::seconds, 5}}, .declared = true});
    }
    both.report(scan);
    both.report(harness::full_commit());
    both.report(im::failure_report{.table_name = "db.t"});
    both.report(im::failure_report{
        .table_name = "db.t", .kind = im::operation_kind::commit, .attempts = 2});

    std::set<std::string> theirs;
    sdk.collect([&](sdk::metrics::ResourceMetrics& data) {
        constexpr bool target_info = false, without_scope = true;
        theirs =
            scraped_lines(otel::exporter::metrics::PrometheusExporterUtils::TranslateToPrometheus(
                data, target_info, without_scope));
        return true;
    });
    const std::set<std::string> ours = scraped_lines(registry.Collect());
    CHECK(registry.Collect().size() == 55 + 15);
    CHECK(ours.size() == theirs.size());
    for (const std::string& line : theirs) CHECK_MESSAGE(ours.contains(line), line);
}
