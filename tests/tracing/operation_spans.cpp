#include "reporters/otel/sdk.hpp"

namespace {

struct traced_engine {
    sdk::spans spans;
    im::otel_tracer tracer = spans.tracer();
    im::in_memory_reporter memory;
    im::context<im::plain_storage, im::in_memory_reporter> metrics{memory,
                                                                   {.tracer = tracer.operations()}};

    template <class Report>
    [[nodiscard]] std::string trace_id_in() const {
        return std::string{memory.reports<Report>().at(0).metadata.get("report-trace-id").value()};
    }
};

} // namespace

TEST_CASE_FIXTURE(traced_engine, "a scan's span is a child of the one active at its start") {
    const auto query = spans.start_other();
    const auto scan = [&] {
        const otel::trace::Scope active{query};
        return metrics.table("db.t").start_scan();
    }();
    CHECK_FALSE(sdk::current_span_id().IsValid());
    const otel::trace::Scope later{spans.start_other()};
    scan.task_planned({.size_in_bytes = 4096});
    scan.finish([] { return im::scan_info{.snapshot_id = 42, .schema_id = 3}; });

    REQUIRE(spans.size() == 1);
    CHECK(spans[0].GetName() == "iceberg-scan");
    CHECK(spans[0].GetParentSpanId() == query->GetContext().span_id());
    CHECK(spans[0].GetStatus() == otel::trace::StatusCode::kUnset);
    CHECK(sdk::attribute(spans[0], "iceberg.table.name") == R"("db.t")");
    CHECK(sdk::attribute(spans[0], "iceberg.snapshot.id") == "42");
    CHECK(sdk::attribute(spans[0], "iceberg.schema.id") == "3");
    CHECK(sdk::attribute(spans[0], "iceberg.scan.file_size.bytes") == "4096");
    CHECK(trace_id_in<im::scan_report>() == sdk::hex(query->GetContext().trace_id()));
}

TEST_CASE_FIXTURE(traced_engine, "a table's commit is a child of the sink's cycle") {
    const auto cycle = tracer.commit({});
    metrics.table("db.t").start_commit().finish(
        [] { return im::commit_info{.operation = "append", .summary = {{"added-records", "5"}}}; });
    cycle.finish();
    CHECK(spans[0].GetName() == "iceberg-commit");
    CHECK(spans[0].GetParentSpanId() == spans[1].GetSpanId());
    CHECK(sdk::attribute(spans[0], "iceberg.operation") == R"("append")");
    CHECK(sdk::attribute(spans[0], "iceberg.commit.records.added") == "5");
    CHECK(sdk::attribute(spans[0], "iceberg.commit.records.removed") == "absent");
    CHECK(trace_id_in<im::commit_report>() == sdk::hex(spans[1].GetTraceId()));
}

TEST_CASE_FIXTURE(traced_engine, "a failed operation is an error, and an abandoned one is not") {
    metrics.table("t").start_commit().fail("conflict");
    static_cast<void>(metrics.table("t").start_scan());
    REQUIRE(spans.size() == 2);
    CHECK(spans[0].GetStatus() == otel::trace::StatusCode::kError);
    CHECK(spans[0].GetDescription() == "conflict");
    CHECK(spans[1].GetStatus() == otel::trace::StatusCode::kUnset);
    CHECK(trace_id_in<im::failure_report>() == sdk::hex(spans[0].GetTraceId()));
}
