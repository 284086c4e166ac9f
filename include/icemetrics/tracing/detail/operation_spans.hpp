#pragma once

#include <icemetrics/record/operation_tracer.hpp>
#include <icemetrics/reporters/otel/detail/otel_api.hpp>
#include <icemetrics/reporters/series/detail/measurements.hpp>
#include <icemetrics/support/detail/valid_utf8.hpp>
#include <icemetrics/tracing/detail/span_source.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

namespace icemetrics::detail {

inline constexpr std::string_view snapshot_id_key = "iceberg.snapshot.id";

/// The span of one scan or commit. It is never made current: the handle may change threads.
class otel_operation_span final : public operation_span {
public:
    explicit otel_operation_span(span_ptr span) noexcept : span_(std::move(span)) {}
    otel_operation_span(const otel_operation_span&) = delete;
    otel_operation_span& operator=(const otel_operation_span&) = delete;

    ~otel_operation_span() override {
        if (!ended_) span_->End();
    }

    void end(scan_report& report) override {
        set(snapshot_id_key, report.snapshot_id);
        set(schema_id_key, std::int64_t{report.schema_id});
        set_metrics(report.metrics);
        end_with(report.metadata);
    }

    void end(commit_report& report) override {
        set(snapshot_id_key, report.snapshot_id);
        set("iceberg.sequence-number", report.sequence_number);
        set(operation_key, otel_text(valid_utf8{report.operation}.view()));
        set_metrics(report.metrics);
        end_with(report.metadata);
    }

    void end(failure_report& report) override {
        if (report.kind == operation_kind::commit)
            set(row_of(commit_metric::attempts).otel_name, report.attempts);
        record_failure(*span_, report.reason);
        end_with(report.metadata);
    }

private:
    void set(std::string_view key, const otel::common::AttributeValue& value) noexcept {
        span_->SetAttribute(otel_text(key), value);
    }

    template <metric_enum Metric>
    void set_metrics(const metric_map<Metric>& metrics) noexcept {
        if (!span_->IsRecording()) return;
        for (std::size_t i = 0; i < metric_count<Metric>; ++i) {
            const auto metric = static_cast<Metric>(i);
            if (const auto timed = metrics.timer(metric))
                set(row_of(metric).otel_name, in_milliseconds(*timed));
            else if (const auto counted = metrics.counter(metric))
                set(row_of(metric).otel_name, counted->value);
        }
    }

    /// Ends the span here, so that it does not cover the reporters' time.
    void end_with(string_map& metadata) {
        std::array<char, 32> digits{};
        span_->GetContext().trace_id().ToLowerBase16(digits);
        span_->End();
        ended_ = true;
        metadata.set("report-trace-id", {digits.data(), digits.size()});
    }

    span_ptr span_;
    bool ended_ = false;
};

/// Makes each scan and commit a child of the span that is active at its start.
class otel_operation_tracer final : public operation_tracer {
public:
    explicit otel_operation_tracer(const span_source& source) noexcept : source_(&source) {}

    std::unique_ptr<operation_span> start(operation_kind kind,
                                          std::string_view table_name) override {
        const valid_utf8 table{table_name};
        attribute_list<1> attributes;
        attributes.add_text(table_name_key, table.view());
        span_ptr span = source_->start(
            kind == operation_kind::scan ? "iceberg-scan" : "iceberg-commit", attributes, {});
        if (!span) return nullptr;
        return std::make_unique<otel_operation_span>(std::move(span));
    }

private:
    const span_source* source_;
};

} // namespace icemetrics::detail
