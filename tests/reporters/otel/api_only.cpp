// A host with OpenTelemetry's API and no SDK: everything links, runs, and does nothing.
#include <icemetrics/otel.hpp>

#include <cstdio>

namespace im = icemetrics;

int main() {
    const auto tracer = im::otel_tracer::from_properties({{"iceberg.tracing.enabled", "true"}});
    const im::context<im::atomic_storage, im::otel_reporter> metrics{
        im::otel_reporter{{.all_series = true}}, {.tracer = tracer->operations()}};
    metrics.table("t").start_scan().finish([] { return im::scan_info{}; });
    tracer->ingest({.table = "t"}, im::string_map{{"traceparent", "bad"}}).fail("bad row");
    const auto cycle = tracer->commit({});
    metrics.table("t").start_commit().finish([] { return im::commit_info{}; });
    cycle.finish();
    std::printf("ABI %d, %d errors\n", OPENTELEMETRY_ABI_VERSION_NO,
                static_cast<int>(im::error_count()));
}
