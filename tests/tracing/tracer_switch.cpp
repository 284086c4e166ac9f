#include "harness/heard_errors.hpp"
#include "reporters/otel/sdk.hpp"

namespace {

/// Uses every member that the two tracers share.
bool run_sink(const auto& tracer) {
    sdk::ingest(tracer, {});
    tracer.ingest({}, {{"key", "value"}}).fail("message", "type");
    tracer.commit({}, [](const im::sink_stream&) { return true; }).fail("message");
    const auto commit = tracer.commit({});
    commit.table_committed("t", 1);
    commit.finish();
    CHECK(tracer.enabled() == (tracer.operations() != nullptr));
    return tracer.enabled();
}

} // namespace

TEST_CASE("tracing is off unless the property is true") {
    const sdk::spans spans;
    const auto under = [&](const im::string_map& properties) {
        return im::otel_tracer::from_properties(properties, spans.provider);
    };
    CHECK_FALSE(run_sink(im::otel_tracer{}));
    CHECK_FALSE(run_sink(*under({})));
    CHECK_FALSE(run_sink(*under({{"iceberg.tracing.enabled", "false"}})));
    CHECK(spans.size() == 0);
    CHECK(run_sink(*under({{"iceberg.tracing.enabled", " True"}})));
    CHECK(spans.size() == 4);

    for (const std::string name : {"enabled", "max-links", "new-trace-one-in", "skip-unsampled"})
        CHECK(under({{"iceberg.tracing." + name, "-1"}}).error().where ==
              "iceberg.tracing." + name);
}

TEST_CASE("the tracing options are properties too") {
    const sdk::spans spans;
    const auto tracer =
        im::otel_tracer::from_properties({{"iceberg.tracing.enabled", "true"},
                                          {"iceberg.tracing.max-links", "1"},
                                          {"iceberg.tracing.new-trace-one-in", "0"},
                                          {"iceberg.tracing.skip-unsampled", "false"}},
                                         spans.provider);
    static_cast<void>(tracer->ingest({}));
    for (int i = 0; i < 3; ++i) sdk::ingest(*tracer, {}, "00");
    tracer->commit({}).finish();
    CHECK(spans.size() == 4);
    CHECK(sdk::attribute(spans.last(), "iceberg.dropped-links") == "2");
}

TEST_CASE("the no-op tracer warns once that it cannot trace") {
    static_assert(std::is_empty_v<im::noop_tracer>);
    const harness::heard_errors heard;
    CHECK_FALSE(run_sink(*im::noop_tracer::from_properties({})));
    CHECK_FALSE(
        run_sink(*im::noop_tracer::from_properties({{"iceberg.tracing.enabled", "false"}})));
    CHECK(heard.messages().empty());
    CHECK_FALSE(
        run_sink(*im::noop_tracer::from_properties({{"iceberg.tracing.enabled", " True"}})));
    CHECK(heard.messages().size() == 1);
    CHECK_FALSE(run_sink(im::noop_tracer{{.enabled = true}}));
    CHECK(
        heard.messages() ==
        std::vector<std::string>{
            "iceberg.tracing.enabled: is true, but this program was built without OpenTelemetry"});
}
