// A source and a sink on either side of a Kafka topic. The spans of both go to standard output.
#include "mock_topic.hpp"
#include "sink.hpp"

#include <icemetrics/otel.hpp>

#include <opentelemetry/exporters/ostream/span_exporter_factory.h>
#include <opentelemetry/sdk/trace/simple_processor_factory.h>
#include <opentelemetry/sdk/trace/tracer_provider_factory.h>
#include <opentelemetry/trace/context.h>
#include <opentelemetry/trace/propagation/http_trace_context.h>

#include <cstdio>
#include <exception>

namespace {

namespace otel = opentelemetry;

/// Where the SDK's own propagator writes a record's header.
struct traceparent_carrier : otel::context::propagation::TextMapCarrier {
    [[nodiscard]] otel::nostd::string_view Get(otel::nostd::string_view) const noexcept override {
        return "";
    }

    void Set(otel::nostd::string_view key, otel::nostd::string_view text) noexcept override {
        if (key == "traceparent") value = std::string{text};
    }

    std::string value;
};

/// What an instrumented source does.
void publish(kafka::mock_topic& topic, std::int32_t partition, std::string_view row) {
    const auto source = otel::trace::Provider::GetTracerProvider()->GetTracer("example-source");
    const auto span = source->StartSpan("publish");
    otel::context::Context context;
    traceparent_carrier header;
    otel::trace::propagation::HttpTraceContext{}.Inject(header,
                                                        otel::trace::SetSpan(context, span));
    topic.produce(partition, row, header.value);
    span->End();
}

void run() {
    const auto tracer =
        sink::tracer_t::from_properties({{"iceberg.tracing.enabled", "true"}}).value();
    kafka::mock_topic topic{"orders", 2};
    sink::table orders{.name = "sales.orders", .conflicts = 1};
    const auto cycle = [&](int records, std::string_view commit_id) {
        while (records-- > 0) sink::put(tracer, orders, topic.consume());
        sink::commit(tracer, orders, commit_id);
    };

    publish(topic, 0, R"({"id": 1})");
    publish(topic, 0, "not a row");
    publish(topic, 1, R"({"id": 2})");
    cycle(3, "first"); // fails, so the second commit links to these records too

    publish(topic, 0, R"({"id": 3})");
    topic.produce(1, R"({"id": 4})", ""); // from a source that does not trace
    topic.produce(1, R"({"id": 5})", "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-00");
    cycle(3, "second"); // the last record is not sampled: it is counted, and has no span
}

} // namespace

int main() {
    namespace sdk = otel::sdk::trace;
    const std::shared_ptr<otel::trace::TracerProvider> provider =
        sdk::TracerProviderFactory::Create(sdk::SimpleSpanProcessorFactory::Create(
            otel::exporter::trace::OStreamSpanExporterFactory::Create()));
    otel::trace::Provider::SetTracerProvider(provider);
    int status = 0;
    try {
        run();
    } catch (const std::exception& failure) {
        std::fprintf(stderr, "kafka-sink: %s\n", failure.what());
        status = 1;
    }
    otel::trace::Provider::SetTracerProvider({});
    return status;
}
