#include "reporters/otel/sdk.hpp"

#include <cstddef>
#include <optional>
#include <ranges>
#include <span>
#include <stdexcept>

namespace {

bool continues_the_trace(const sdk::trace::SpanData& span) {
    return sdk::hex(span.GetTraceId()) == sdk::trace_id &&
           sdk::hex(span.GetParentSpanId()) == sdk::parent_id;
}

/// Whether a record with these headers continues their trace. If not, it must start a new one.
bool continues(auto&& headers) {
    const sdk::spans spans;
    const otel::trace::Scope polling{spans.start_other()};
    const im::otel_tracer tracer = spans.tracer();
    static_cast<void>(tracer.ingest({}, headers));
    REQUIRE(spans.size() == 1);
    if (continues_the_trace(spans[0])) return true;
    CHECK_FALSE(spans[0].GetParentSpanId().IsValid());
    return false;
}

bool continues_from(const std::string& traceparent) {
    return continues(sdk::headers{{"traceparent", traceparent}});
}

} // namespace

TEST_CASE("an ingest span continues the record's trace, with upstream's attributes") {
    const sdk::spans spans;
    const im::otel_tracer tracer = spans.tracer();
    sdk::ingest(tracer, {.table = "db.a", .topic = "orders", .partition = 2, .offset = 41});
    sdk::ingest(tracer, {"db.b", "orders", 2, 41, "u", 1'700'000'000'000});
    REQUIRE(spans.size() == 2);
    CHECK(spans[0].GetName() == "iceberg-sink-ingest");
    CHECK(spans[0].GetSpanKind() == otel::trace::SpanKind::kInternal);
    CHECK(spans[0].GetStatus() == otel::trace::StatusCode::kUnset);
    CHECK(sdk::text_of(spans[0].GetAttributes()) ==
          R"(db.table="db.a" iceberg.stage="buffer" kafka.offset=41 kafka.partition=2 )"
          R"(kafka.topic="orders")");
    CHECK(sdk::attribute(spans[1], "op") == R"("u")");
    CHECK(sdk::attribute(spans[1], "ts_ms") == "1700000000000");
    CHECK(continues_the_trace(spans[0]));
    CHECK(continues_the_trace(spans[1]));
}

TEST_CASE("an ingest span is current while it lives") {
    const sdk::spans spans;
    const im::otel_tracer tracer = spans.tracer();
    {
        const auto span = tracer.ingest({});
        spans.start_other()->End();
    }
    CHECK(spans[0].GetParentSpanId() == spans[1].GetSpanId());
    CHECK_FALSE(sdk::current_span_id().IsValid());
}

TEST_CASE("an invalid traceparent starts a new trace, even inside another span") {
    const std::string good = sdk::traceparent();
    for (const std::string& valid : {good, sdk::traceparent("09"), sdk::traceparent("01", "cc"),
                                     sdk::traceparent("01-more", "01"), " " + good + "\t"})
        CHECK_MESSAGE(continues_from(valid), valid);

    std::vector<std::string> invalid{
        "",          good.substr(0, 54),           good + "-more",
        good + '\0', sdk::traceparent("01", "ff"), sdk::traceparent("01x", "01")};
    invalid.push_back(std::string{good}.replace(3, 32, 32, '0'));
    invalid.push_back(std::string{good}.replace(36, 16, 16, '0'));
    for (std::size_t at = 0; at < good.size(); ++at)
        for (const char wrong : {'A', 'g', '/', ':', '`', '\xB0'})
            invalid.push_back(std::string{good}.replace(at, 1, 1, wrong));
    for (const std::string& text : invalid) CHECK_FALSE_MESSAGE(continues_from(text), text);
}

TEST_CASE("the last header of a name wins, and names match in any case") {
    const std::string good = sdk::traceparent();
    CHECK(continues(sdk::headers{{"traceparent", "bad"}, {"traceparent", good}, {"other", "x"}}));
    CHECK_FALSE(continues(sdk::headers{{"traceparent", good}, {"traceparent", "bad"}}));
    for (const char* name : {"Traceparent", "TRACEPARENT"})
        CHECK(continues(sdk::headers{{name, good}}));
    for (const char* name : {"Traceparents", "Traceparen", "\x14raceparent"})
        CHECK_FALSE(continues(sdk::headers{{name, good}}));
}

TEST_CASE("headers are any range of keys and bytes") {
    const std::string good = sdk::traceparent();
    struct nullable {
        const char* key;
        std::optional<std::span<const std::byte>> value;
    };
    CHECK(continues(std::map<std::string, std::vector<unsigned char>>{
        {"traceparent", {good.begin(), good.end()}}}));
    CHECK(continues(std::array{nullable{nullptr, {}},
                               nullable{"traceparent", std::as_bytes(std::span{good})}}));
    CHECK_FALSE(continues(std::array{nullable{"traceparent", {}}}));
    CHECK(continues(im::string_map{{"traceparent", good}}));
    CHECK(continues(std::views::iota(0, 2) | std::views::transform([&](int i) {
                        return std::pair{std::string{i ? "a-later-header" : "traceparent"}, good};
                    })));
}

TEST_CASE("tracestate travels on, and a bad one does not spoil the parent") {
    const sdk::spans spans;
    const im::otel_tracer tracer = spans.tracer();
    const auto carried = [&](const std::string& state) {
        static_cast<void>(tracer.ingest(
            {}, sdk::headers{{"TraceState", state}, {"traceparent", sdk::traceparent()}}));
        CHECK(continues_the_trace(spans.last()));
        return spans.last().GetSpanContext().trace_state()->ToHeader();
    };
    CHECK(carried("a=1,b=2") == "a=1,b=2");
    CHECK(carried("\xFF not a list").empty());
    CHECK(carried(std::string(100'000, 'a')).empty());
    const std::string value(200, 'v');
    CHECK(carried("a=" + value + ",b=" + value + ",c=" + value) == "a=" + value + ",b=" + value);
}

TEST_CASE("a failure sets the status and the exception event") {
    const sdk::spans spans;
    const im::otel_tracer tracer = spans.tracer();
    {
        const auto span = tracer.ingest({});
        span.fail("bad row \xFF", "schema_error");
        span.fail("again");
    }
    tracer.ingest({}).fail("", "timeout");
    const auto throwing = [&] {
        const auto span = tracer.ingest({});
        throw std::runtime_error{"full"};
    };
    CHECK_THROWS_AS(throwing(), std::runtime_error);

    for (std::size_t i = 0; i < 3; ++i) {
        CHECK(spans[i].GetStatus() == otel::trace::StatusCode::kError);
        REQUIRE(spans[i].GetEvents().size() == 1);
        CHECK(spans[i].GetEvents()[0].GetName() == "exception");
    }
    CHECK(sdk::text_of(spans[0].GetEvents()[0].GetAttributes()) ==
          "exception.message=\"bad row \uFFFD\" exception.type=\"schema_error\"");
    CHECK(spans[0].GetDescription() == "bad row \uFFFD");
    CHECK(spans[1].GetDescription() == "timeout");
    CHECK(spans[2].GetDescription() == "left by an exception");

    tracer.commit({}).finish();
    CHECK(spans.last().GetLinks().empty());
    CHECK(sdk::attribute(spans.last(), "iceberg.records") == "0");
}

TEST_CASE("a record that its producer did not sample gets a span only on request") {
    const sdk::spans spans;
    sdk::ingest(spans.tracer(), {}, "00");
    sdk::ingest(spans.tracer(), {}, "0a");
    CHECK(spans.size() == 0);
    sdk::ingest(spans.tracer({.skip_unsampled = false}), {}, "00");
    CHECK(continues_the_trace(spans[0]));
}

TEST_CASE("one record in so many starts a new trace") {
    for (const auto& [one_in, started] : std::map<unsigned, unsigned>{{0, 0}, {1, 20}, {8, 3}}) {
        const sdk::spans spans;
        const im::otel_tracer tracer = spans.tracer({.new_trace_one_in = one_in});
        for (int i = 0; i < 20; ++i) static_cast<void>(tracer.ingest({}));
        sdk::ingest(tracer, {});
        CHECK(spans.size() == started + 1);
    }
}
