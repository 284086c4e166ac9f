// One record through a sink's tracer, and what many records leave on the heap.
#include "export_cases.hpp"

#include <icemetrics/otel.hpp>

#include <malloc.h>
#include <opentelemetry/sdk/trace/processor.h>
#include <opentelemetry/sdk/trace/samplers/parent.h>
#include <opentelemetry/sdk/trace/span_data.h>
#include <opentelemetry/sdk/trace/tracer_provider.h>
#include <opentelemetry/trace/propagation/http_trace_context.h>

namespace {

namespace otel = opentelemetry;
namespace trace_sdk = otel::sdk::trace;

constexpr const char* sampled = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";
constexpr const char* unsampled = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-00";
constexpr const char* no_parent = "";

/// Counts finished spans and keeps the last, so that no exporter is in the figures.
struct last_span : trace_sdk::SpanProcessor {
    std::unique_ptr<trace_sdk::Recordable> MakeRecordable() noexcept override {
        return std::make_unique<trace_sdk::SpanData>();
    }
    void OnStart(trace_sdk::Recordable&, const otel::trace::SpanContext&) noexcept override {}
    void OnEnd(std::unique_ptr<trace_sdk::Recordable>&& ended) noexcept override {
        span.reset(static_cast<trace_sdk::SpanData*>(ended.release()));
        ++count;
    }
    bool ForceFlush(std::chrono::microseconds) noexcept override { return true; }
    bool Shutdown(std::chrono::microseconds) noexcept override { return true; }

    std::unique_ptr<trace_sdk::SpanData> span;
    std::int64_t count = 0;
};

/// Drops every new trace but a commit's.
struct commits_only : trace_sdk::Sampler {
    trace_sdk::SamplingResult
    ShouldSample(const otel::trace::SpanContext&, otel::trace::TraceId,
                 otel::nostd::string_view name, otel::trace::SpanKind,
                 const otel::common::KeyValueIterable&,
                 const otel::trace::SpanContextKeyValueIterable&) noexcept override {
        using enum trace_sdk::Decision;
        return {name == "iceberg-sink-commit" ? RECORD_AND_SAMPLE : DROP, {}, {}};
    }
    [[nodiscard]] otel::nostd::string_view GetDescription() const noexcept override { return ""; }
};

struct tracer_sdk {
    tracer_sdk() {
        bench::become_multithreaded();
        auto processor = std::make_unique<last_span>();
        ended = processor.get();
        provider = std::make_shared<trace_sdk::TracerProvider>(
            std::move(processor), otel::sdk::resource::Resource::GetEmpty(),
            std::make_unique<trace_sdk::ParentBasedSampler>(std::make_shared<commits_only>()));
    }

    /// Commits, and gives the number of records that the commit's span says it covered.
    [[nodiscard]] std::int64_t commit(const im::otel_tracer& tracer) const {
        tracer.commit({}).finish();
        if (!ended->span) return 0;
        return otel::nostd::get<std::int64_t>(ended->span->GetAttributes().at("iceberg.records"));
    }

    const last_span* ended;
    std::shared_ptr<trace_sdk::TracerProvider> provider;
};

/// Records from eight partitions, with three headers each.
struct record_source {
    explicit record_source(std::string_view traceparent)
        : headers{{"content-type", "application/json"},
                  {traceparent.empty() ? "region" : "traceparent", traceparent},
                  {"source", "orders-db"}} {}

    const im::sink_record& next() {
        record.partition = static_cast<std::int32_t>(++record.offset & 7);
        benchmark::DoNotOptimize(this);
        return record;
    }

    im::sink_record record{.table = "prod.sales.orders", .topic = "orders-db.public.orders"};
    std::vector<std::pair<std::string_view, std::string_view>> headers;
};

void one_record(benchmark::State& state, const char* traceparent, im::tracing_options options) {
    const tracer_sdk sdk;
    im::otel_tracer tracer{sdk.provider, options};
    benchmark::DoNotOptimize(&tracer);
    record_source source{traceparent};
    for (auto _ : state) const auto span = tracer.ingest(source.next(), source.headers);
    bench::require(state, sdk.ended->count ==
                              (options.enabled && traceparent == sampled ? state.iterations() : 0));
    bench::require(state, sdk.commit(tracer) == (options.enabled ? state.iterations() : 0));
}

struct header_carrier : otel::context::propagation::TextMapCarrier {
    [[nodiscard]] otel::nostd::string_view
    Get(otel::nostd::string_view name) const noexcept override {
        for (const auto& [key, value] : source->headers)
            if (key == std::string_view{name.data(), name.size()})
                return {value.data(), value.size()};
        return "";
    }
    void Set(otel::nostd::string_view, otel::nostd::string_view) noexcept override {}

    const record_source* source = nullptr;
};

/// The same span with the API's propagator and tracer, and no account kept for the commit.
void one_record_by_hand(benchmark::State& state, const char* traceparent) {
    const tracer_sdk sdk;
    const auto tracer = sdk.provider->GetTracer("peer");
    record_source source{traceparent};
    header_carrier carrier;
    carrier.source = &source;
    for (auto _ : state) {
        const im::sink_record& record = source.next();
        otel::context::Context empty;
        otel::trace::StartSpanOptions options;
        options.parent = otel::trace::propagation::HttpTraceContext{}.Extract(carrier, empty);
        const auto span = tracer->StartSpan("iceberg-sink-ingest",
                                            {{"iceberg.stage", "buffer"},
                                             {"db.table", record.table.data()},
                                             {"kafka.topic", record.topic.data()},
                                             {"kafka.partition", std::int64_t{record.partition}},
                                             {"kafka.offset", record.offset}},
                                            options);
        const otel::trace::Scope current{span};
        span->End();
    }
    bench::require(state, sdk.ended->count == (traceparent == sampled ? state.iterations() : 0));
}

/// What the heap has grown by after 2,000 records and after a million, with no commit between.
/// The first 1,024 fill the links of all eight partitions; of the rest, one in sixteen is sampled.
void million_records(benchmark::State& state) {
    const tracer_sdk sdk;
    const im::otel_tracer tracer{sdk.provider, {.enabled = true}};
    record_source with_span{sampled}, without_span{unsampled};
    const auto in_use = [] {
        return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd);
    };
    const auto ingest = [&](int from, int to) {
        for (int i = from; i < to; ++i) {
            record_source& source = i < 1024 || i % 16 == 0 ? with_span : without_span;
            const auto span = tracer.ingest(source.next(), source.headers);
        }
    };
    for (auto _ : state) {
        const double before = in_use();
        ingest(0, 2'000);
        const double when_full = in_use() - before;
        ingest(2'000, 1'000'000);
        const double after_a_million = in_use() - before;
        state.counters["bytes after 2,000"] = when_full;
        state.counters["bytes after 1,000,000"] = after_a_million;
    }
    bench::require(state,
                   sdk.commit(tracer) == 1'000'000 && sdk.ended->span->GetLinks().size() == 128);
    state.SetLabel("untimed");
}

constexpr im::tracing_options on{.enabled = true};

BENCHMARK_CAPTURE(one_record, , sampled, im::tracing_options{})->Name("tracing/off");
BENCHMARK_CAPTURE(one_record, , unsampled, on)->Name("tracing/unsampled");
BENCHMARK_CAPTURE(one_record, , no_parent, on)->Name("tracing/no parent, dropped by the sampler");
BENCHMARK_CAPTURE(one_record, , sampled, on)->Name("tracing/sampled");
BENCHMARK_CAPTURE(one_record_by_hand, , unsampled)->Name("tracing/by hand, unsampled");
BENCHMARK_CAPTURE(one_record_by_hand, , sampled)->Name("tracing/by hand, sampled");
BENCHMARK(million_records)->Name("tracing/heap before a commit")->Iterations(1);

} // namespace
