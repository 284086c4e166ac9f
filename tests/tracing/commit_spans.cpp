#include "harness/heard_errors.hpp"
#include "reporters/otel/sdk.hpp"

#include <chrono>
#include <set>
#include <stdexcept>
#include <thread>

namespace {

using sdk::attribute;
using offsets = std::multiset<std::int64_t>;

offsets linked_offsets(const sdk::trace::SpanData& commit) {
    offsets found;
    for (const auto& link : commit.GetLinks())
        found.insert(otel::nostd::get<std::int64_t>(link.GetAttributes().at("kafka.offset")));
    return found;
}

double lag_ms(const sdk::trace::SpanData& commit) {
    return otel::nostd::get<double>(commit.GetAttributes().at("iceberg.commit-lag-ms"));
}

} // namespace

TEST_CASE("a commit span is a true root that links to what it made durable") {
    const sdk::spans spans;
    const im::otel_tracer tracer = spans.tracer();
    sdk::ingest(tracer, {"db.t", "orders", 0, 7});
    sdk::ingest(tracer, {"db.t", "orders", 0, 9}, "00");
    sdk::ingest(tracer, {"db.t", "orders", 64, 3}, "00");

    const otel::trace::Scope polling{spans.start_other()};
    const auto commit = tracer.commit({.commit_id = "c-1", .group_id = "sink"});
    const otel::trace::SpanId during = sdk::current_span_id();
    commit.table_committed("db.t", 42);
    commit.finish();
    commit.fail("too late");

    const auto& span = spans[1];
    CHECK(span.GetName() == "iceberg-sink-commit");
    CHECK(span.GetSpanKind() == otel::trace::SpanKind::kInternal);
    CHECK(span.GetStatus() == otel::trace::StatusCode::kUnset);
    CHECK_FALSE(span.GetParentSpanId().IsValid());
    CHECK(span.GetSpanId() == during);
    auto fixed = span.GetAttributes();
    CHECK(fixed.erase("iceberg.commit-lag-ms") == 1);
    CHECK(sdk::text_of(fixed) ==
          R"(iceberg.commit-id="c-1" iceberg.dropped-links=0 iceberg.partial-commit=false )"
          R"(iceberg.records=3 iceberg.snapshot.id=42 iceberg.snapshot.ids=[42] )"
          R"(iceberg.stage="durability" iceberg.table.names=["db.t"] iceberg.tables=1 )"
          R"(kafka.connect.group-id="sink" kafka.offset-ranges=["orders/0:7-9","orders/64:3-3"])");
    REQUIRE(span.GetLinks().size() == 1);
    CHECK(span.GetLinks()[0].GetSpanContext() == spans[0].GetSpanContext());
    CHECK(sdk::text_of(span.GetLinks()[0].GetAttributes()) ==
          R"(db.table="db.t" kafka.offset=7 kafka.partition=0 kafka.topic="orders")");

    tracer.commit({}).finish();
    CHECK(spans.last().GetLinks().empty());
    CHECK(attribute(spans.last(), "iceberg.commit-lag-ms") == "absent");
}

TEST_CASE("links are capped, and the rest are counted") {
    const sdk::spans spans;
    const im::otel_tracer tracer = spans.tracer();
    for (int round = 0; round < 2; ++round) {
        for (int i = 0; i < 500; ++i) sdk::ingest(tracer, {"t", "in", i % 2, i});
        tracer.commit({}).finish();
        CHECK(spans.last().GetLinks().size() == 128);
        CHECK(*linked_offsets(spans.last()).rbegin() == 127);
        CHECK(attribute(spans.last(), "iceberg.dropped-links") == "372");
        CHECK(attribute(spans.last(), "kafka.offset-ranges") == R"(["in/0:0-498","in/1:1-499"])");
    }
}

TEST_CASE("a failed commit's records go to the retry, before those that came since") {
    using clock = std::chrono::steady_clock;
    const auto ms = [](clock::duration d) {
        return std::chrono::duration<double, std::milli>{d}.count();
    };
    const sdk::spans spans;
    const im::otel_tracer tracer = spans.tracer({.max_links = 3});
    const auto before_first = clock::now();
    for (const int offset : {1, 2}) sdk::ingest(tracer, {"t", "in", 0, offset});
    const auto after_first = clock::now();
    const auto failing = [&](auto end) {
        const auto commit = tracer.commit({});
        for (const int offset : {3, 4}) sdk::ingest(tracer, {"t", "in", 0, offset});
        end(commit);
    };
    std::string status;
    SUBCASE("by fail") {
        failing([](auto& commit) { commit.fail("conflict"); });
        status = "conflict";
    }
    SUBCASE("by an exception") {
        CHECK_THROWS(failing([](auto&) { throw std::runtime_error{"conflict"}; }));
        status = "left by an exception";
    }
    SUBCASE("by an early return") {
        failing([](auto&) {});
        status = "left without finish";
    }
    CHECK(spans.last().GetStatus() == otel::trace::StatusCode::kError);
    CHECK(spans.last().GetDescription() == status);
    CHECK(spans.last().GetEvents().size() == 1);
    CHECK(linked_offsets(spans.last()) == offsets{1, 2});
    CHECK(attribute(spans.last(), "iceberg.commit-lag-ms") == "absent");

    const auto before_retry = clock::now();
    tracer.commit({}).finish();
    CHECK(linked_offsets(spans.last()) == offsets{1, 2, 3});
    CHECK(attribute(spans.last(), "iceberg.dropped-links") == "1");
    CHECK(attribute(spans.last(), "kafka.offset-ranges") == R"(["in/0:1-4"])");
    CHECK(lag_ms(spans.last()) >= ms(before_retry - after_first));
    CHECK(lag_ms(spans.last()) <= ms(clock::now() - before_first));
}

TEST_CASE("a table that was committed before the failure is not retried") {
    const sdk::spans spans;
    const im::otel_tracer tracer = spans.tracer();
    for (const char* table : {"a", "b", "c"}) sdk::ingest(tracer, {table, "in", 0, table[0]});
    {
        const auto commit = tracer.commit({});
        commit.table_committed("a", 1);
    }
    CHECK(attribute(spans.last(), "iceberg.snapshot.id") == "1");

    const auto retry = tracer.commit({});
    retry.table_committed("b", 2);
    retry.table_committed("c", 3);
    retry.finish();
    CHECK(linked_offsets(spans.last()) == offsets{'b', 'c'});
    CHECK(attribute(spans.last(), "iceberg.tables") == "2");
    CHECK(attribute(spans.last(), "iceberg.snapshot.id") == "absent");
    CHECK(attribute(spans.last(), "iceberg.snapshot.ids") == "[2,3]");
    CHECK(attribute(spans.last(), "kafka.offset-ranges") == R"(["in/0:98-99"])");
}

TEST_CASE("a partial commit is marked, and leaves the other partitions' records") {
    const sdk::spans spans;
    const im::otel_tracer tracer = spans.tracer();
    for (const int partition : {0, 1}) sdk::ingest(tracer, {"t", "in", partition, partition});
    tracer
        .commit({.partial = true}, [](const im::sink_stream& from) { return from.partition == 1; })
        .finish();
    CHECK(attribute(spans.last(), "iceberg.partial-commit") == "true");
    CHECK(linked_offsets(spans.last()) == offsets{1});
    tracer.commit({}).finish();
    CHECK(linked_offsets(spans.last()) == offsets{0});
}

TEST_CASE("a partition that stays uncommitted takes no links from the others") {
    const sdk::spans spans;
    const im::otel_tracer tracer = spans.tracer();
    for (int round = 0; round < 6; ++round) {
        for (int i = 0; i < 100; ++i) sdk::ingest(tracer, {"t", "in", i % 2, round * 100 + i});
        tracer.commit({}, [](const im::sink_stream& from) { return from.partition == 1; }).finish();
        CHECK(spans.last().GetLinks().size() == 50);
        CHECK(attribute(spans.last(), "iceberg.dropped-links") == "0");
    }
    tracer.commit({}).finish();
    CHECK(spans.last().GetLinks().size() == 128);
    CHECK(*linked_offsets(spans.last()).rbegin() == 254);
    CHECK(attribute(spans.last(), "iceberg.dropped-links") == "172");
}

TEST_CASE("a predicate that throws loses no record") {
    const harness::heard_errors heard;
    const sdk::spans spans;
    const im::otel_tracer tracer = spans.tracer();
    for (const int partition : {0, 1}) sdk::ingest(tracer, {"t", "in", partition, partition});
    const auto covers = [](const im::sink_stream& from) {
        return from.partition == 0 ? true : throw std::runtime_error{"unknown partition"};
    };
    tracer.commit({}, covers).finish();
    CHECK(heard.messages() == std::vector<std::string>{"tracer: unknown partition"});
    tracer.commit({}).finish();
    CHECK(linked_offsets(spans.last()) == offsets{0, 1});
}

TEST_CASE("a record still being buffered belongs to the next commit, and its names are copied") {
    for (const std::size_t length : {40U, 400U}) {
        const sdk::spans spans;
        const im::otel_tracer tracer = spans.tracer();
        {
            const auto span = tracer.ingest({.topic = std::string(length, 'x'), .offset = 5});
            tracer.commit({}).finish();
            CHECK(spans.last().GetLinks().empty());
        }
        tracer.commit({}).finish();
        CHECK(attribute(spans.last(), "kafka.offset-ranges") ==
              "[\"" + std::string(length, 'x') + "/0:5-5\"]");
    }
}

TEST_CASE("spans that the sampler drops are not linked") {
    struct commits_only : sdk::trace::AlwaysOnSampler {
        sdk::trace::SamplingResult
        ShouldSample(const otel::trace::SpanContext&, otel::trace::TraceId,
                     otel::nostd::string_view name, otel::trace::SpanKind,
                     const otel::common::KeyValueIterable&,
                     const otel::trace::SpanContextKeyValueIterable&) noexcept override {
            using enum sdk::trace::Decision;
            return {name == "iceberg-sink-commit" ? RECORD_AND_SAMPLE : DROP, {}, {}};
        }
    };
    const sdk::spans spans{std::make_unique<commits_only>()};
    const im::otel_tracer tracer = spans.tracer();
    sdk::ingest(tracer, {});
    tracer.commit({}).finish();
    REQUIRE(spans.size() == 1);
    CHECK(spans[0].GetLinks().empty());
    CHECK(attribute(spans[0], "iceberg.records") == "1");
    CHECK(attribute(spans[0], "iceberg.dropped-links") == "0");
}

TEST_CASE("with workers and failing commits, each record is made durable exactly once") {
    const sdk::spans spans;
    const im::otel_tracer tracer = spans.tracer({.max_links = 2'000});
    std::vector<std::thread> workers(4);
    int next = 0;
    for (std::thread& worker : workers)
        worker = std::thread{[&, partition = next++] {
            for (int i = 0; i < 300; ++i)
                sdk::ingest(tracer, {"t", "in", partition, i * 4 + partition});
        }};
    for (int i = 0; i < 20; ++i) {
        tracer.commit({}).fail("conflict");
        tracer.commit({}).finish();
        std::this_thread::yield();
    }
    for (std::thread& worker : workers) worker.join();
    tracer.commit({}).finish();

    offsets durable, all;
    for (std::size_t i = 0; i < spans.size(); ++i)
        if (spans[i].GetStatus() != otel::trace::StatusCode::kError)
            durable.merge(linked_offsets(spans[i]));
    for (int i = 0; i < 1'200; ++i) all.insert(i);
    CHECK(durable == all);
}
