#include "harness/sample_reports.hpp"
#include "sdk.hpp"

#include <opentelemetry/metrics/noop.h>
#include <opentelemetry/trace/noop.h>

namespace {

void install(std::shared_ptr<otel::metrics::MeterProvider> provider) {
    otel::metrics::Provider::SetMeterProvider(std::move(provider));
}

void install(std::shared_ptr<otel::trace::TracerProvider> provider) {
    otel::trace::Provider::SetTracerProvider(std::move(provider));
}

/// Puts the API's own providers back.
struct global_providers {
    ~global_providers() {
        install(std::make_shared<otel::metrics::NoopMeterProvider>());
        install(std::make_shared<otel::trace::NoopTracerProvider>());
    }
};

} // namespace

TEST_CASE_FIXTURE(global_providers, "a reporter follows the global provider as it changes") {
    const im::otel_reporter reporter{{.all_series = true}};
    reporter.report(harness::commit_leaving(1, "early"));
    for (int round = 0; round < 3; ++round) {
        const sdk::meters sdk;
        install(sdk.provider);
        reporter.report(harness::commit_leaving(2));
        CHECK(sdk["iceberg.commit.records.added"].begin()->second == 1);
        CHECK(sdk["iceberg.commit.records.total"].size() == 2);

        // How the SDK's own examples shut down.
        install(std::shared_ptr<otel::metrics::MeterProvider>{});
        CHECK(sdk.provider.use_count() == 1);
        reporter.report(harness::commit_leaving(3));
    }
}

TEST_CASE_FIXTURE(global_providers, "a given provider is used instead of the global one") {
    const sdk::meters global, given;
    install(global.provider);
    im::otel_reporter{given.provider}.report(harness::full_scan());
    CHECK(given.collect().size() == 6);
    CHECK(global.collect().empty());
    im::otel_reporter{otel::metrics::Provider::GetMeterProvider()}.report(harness::full_scan());
    CHECK(global.collect().size() == 6);
    im::otel_reporter{std::make_unique<sdk::metrics::MeterProvider>()}.report(
        harness::full_commit());
    CHECK(global.collect().size() == 6);
}

TEST_CASE_FIXTURE(global_providers, "a tracer follows the global provider as it changes") {
    const im::otel_tracer tracer{{.enabled = true}};
    sdk::ingest(tracer, {.offset = 1});
    CHECK(tracer.operations()->start(im::operation_kind::scan, "t") == nullptr);

    const sdk::spans spans;
    install(spans.provider);
    sdk::ingest(tracer, {.offset = 2});
    tracer.commit({}).finish();
    REQUIRE(spans.size() == 2);
    CHECK(spans.last().GetLinks().size() == 1);
    CHECK(sdk::attribute(spans.last(), "iceberg.records") == "2");

    install(std::shared_ptr<otel::trace::TracerProvider>{});
    CHECK(spans.provider.use_count() == 1);
    sdk::ingest(tracer, {.offset = 3});
    tracer.commit({}).fail("no");
    CHECK(spans.size() == 2);
}

TEST_CASE_FIXTURE(global_providers, "the registry knows otel once it has been added") {
    const sdk::meters global, given;
    install(global.provider);
    const im::string_map properties{{"metrics-reporter-impl", "otel"},
                                    {"iceberg.otel.metrics.attributes", "none"}};
    im::reporter_registry registry{im::noop_reporter{}};
    CHECK_FALSE(registry.build(properties));
    REQUIRE(im::register_otel_reporter(registry));
    CHECK_FALSE(im::register_otel_reporter(registry));
    registry.build(properties)->report(harness::full_scan());
    CHECK(global["iceberg.scan.result.data_files"] == sdk::points{{"", 101}});

    REQUIRE(registry.remove("otel"));
    REQUIRE(im::register_otel_reporter(registry, given.provider));
    registry.build(properties)->report(harness::full_scan());
    CHECK(given["iceberg.scan.result.data_files"] == sdk::points{{"", 101}});
}
