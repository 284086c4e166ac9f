#pragma once

#include <icemetrics/otel.hpp>

#include <doctest/doctest.h>
#include <opentelemetry/sdk/metrics/export/metric_producer.h>
#include <opentelemetry/sdk/metrics/meter_provider.h>
#include <opentelemetry/sdk/metrics/metric_reader.h>
#include <opentelemetry/sdk/trace/processor.h>
#include <opentelemetry/sdk/trace/samplers/always_on.h>
#include <opentelemetry/sdk/trace/span_data.h>
#include <opentelemetry/sdk/trace/tracer_provider.h>

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace im = icemetrics;
namespace otel = opentelemetry;

// The real SDK, with what it collects turned into text.
namespace sdk {

namespace metrics = otel::sdk::metrics;
namespace trace = otel::sdk::trace;

/// A value with its type showing: "text", 7, 7.500000, true, [1,2].
struct value_text {
    std::string operator()(const std::string& text) const { return '"' + text + '"'; }
    std::string operator()(bool flag) const { return flag ? "true" : "false"; }
    std::string operator()(std::int64_t number) const { return std::to_string(number); }
    std::string operator()(double number) const { return std::to_string(number); }
    std::string operator()(const auto&) const { return "another type"; }

    template <class T>
    std::string operator()(const std::vector<T>& items) const {
        std::string text;
        for (const T& item : items) text += (text.empty() ? "" : ",") + (*this)(item);
        return '[' + text + ']';
    }
};

/// "a=1 b=2", by key.
std::string text_of(const auto& attributes) {
    std::string text;
    for (const auto& [key, value] : std::map(attributes.begin(), attributes.end()))
        text += (text.empty() ? "" : " ") + key + '=' + otel::nostd::visit(value_text{}, value);
    return text;
}

/// Values by the text of their attributes. A histogram's value is its sum.
using points = std::map<std::string, double>;

struct series {
    std::string kind;
    std::string unit;
    sdk::points points;
};

class meters {
public:
    meters() { provider->AddMetricReader(reader_); }

    void collect(otel::nostd::function_ref<bool(metrics::ResourceMetrics&)> read) const {
        REQUIRE(reader_->Collect(read));
    }

    [[nodiscard]] std::map<std::string, series> collect() const {
        std::map<std::string, series> all;
        collect([&](metrics::ResourceMetrics& data) {
            for (const auto& scope : data.scope_metric_data_)
                for (const auto& metric : scope.metric_data_)
                    for (const auto& point : metric.point_data_attr_) {
                        series& one = all[metric.instrument_descriptor.name_];
                        one.unit = metric.instrument_descriptor.unit_;
                        one.points[text_of(point.attributes)] = read(point.point_data, one.kind);
                    }
            return true;
        });
        return all;
    }

    [[nodiscard]] points operator[](const std::string& name) const {
        return collect()[name].points;
    }

    std::shared_ptr<metrics::MeterProvider> provider = std::make_shared<metrics::MeterProvider>();

private:
    struct pulling_reader : metrics::MetricReader {
        [[nodiscard]] metrics::AggregationTemporality
        GetAggregationTemporality(metrics::InstrumentType) const noexcept override {
            return metrics::AggregationTemporality::kCumulative;
        }
        bool OnForceFlush(std::chrono::microseconds) noexcept override { return true; }
        bool OnShutDown(std::chrono::microseconds) noexcept override { return true; }
    };

    static double read(const metrics::PointType& point, std::string& kind) {
        using otel::nostd::get, otel::nostd::get_if;
        if (const auto* sum = get_if<metrics::SumPointData>(&point)) {
            kind = sum->is_monotonic_ ? "sum" : "up and down";
            return static_cast<double>(get<std::int64_t>(sum->value_));
        }
        if (const auto* gauge = get_if<metrics::LastValuePointData>(&point)) {
            kind = "gauge";
            return static_cast<double>(get<std::int64_t>(gauge->value_));
        }
        kind = "histogram";
        return get<double>(get<metrics::HistogramPointData>(point).sum_);
    }

    std::shared_ptr<pulling_reader> reader_ = std::make_shared<pulling_reader>();
};

template <class Id>
std::string hex(const Id& id) {
    std::array<char, 2 * Id::kSize> digits{};
    id.ToLowerBase16(digits);
    return {digits.data(), digits.size()};
}

/// The text of one attribute, or "absent".
inline std::string attribute(const trace::SpanData& span, const std::string& key) {
    const auto found = span.GetAttributes().find(key);
    return found == span.GetAttributes().end() ? "absent"
                                               : otel::nostd::visit(value_text{}, found->second);
}

inline otel::trace::SpanId current_span_id() {
    return otel::trace::Tracer::GetCurrentSpan()->GetContext().span_id();
}

/// A tracer provider, and the spans that have ended on it, in that order.
class spans {
public:
    explicit spans(
        std::unique_ptr<trace::Sampler> sampler = std::make_unique<trace::AlwaysOnSampler>())
        : provider(std::make_shared<trace::TracerProvider>(
              std::make_unique<keeper>(ended_), otel::sdk::resource::Resource::GetEmpty(),
              std::move(sampler))) {}

    [[nodiscard]] im::otel_tracer tracer(im::tracing_options options = {}) const {
        options.enabled = true;
        return {provider, options};
    }

    [[nodiscard]] auto start_other() const {
        return provider->GetTracer("host")->StartSpan("other");
    }

    [[nodiscard]] std::size_t size() const { return ended_->size(); }
    const trace::SpanData& operator[](std::size_t at) const { return *ended_->at(at); }
    [[nodiscard]] const trace::SpanData& last() const { return (*this)[size() - 1]; }

private:
    using list = std::vector<std::unique_ptr<trace::SpanData>>;

    struct keeper : trace::SpanProcessor {
        explicit keeper(std::shared_ptr<list> to) : kept(std::move(to)) {}

        std::unique_ptr<trace::Recordable> MakeRecordable() noexcept override {
            return std::make_unique<trace::SpanData>();
        }
        void OnStart(trace::Recordable&, const otel::trace::SpanContext&) noexcept override {}
        void OnEnd(std::unique_ptr<trace::Recordable>&& span) noexcept override {
            const std::lock_guard lock{mutex};
            kept->emplace_back(static_cast<trace::SpanData*>(span.release()));
        }
        bool ForceFlush(std::chrono::microseconds) noexcept override { return true; }
        bool Shutdown(std::chrono::microseconds) noexcept override { return true; }

        std::mutex mutex;
        std::shared_ptr<list> kept;
    };

    std::shared_ptr<list> ended_ = std::make_shared<list>();

public:
    std::shared_ptr<trace::TracerProvider> provider;
};

using headers = std::vector<std::pair<std::string, std::string>>;

inline constexpr const char* trace_id = "0af7651916cd43dd8448eb211c80319c";
inline constexpr const char* parent_id = "b7ad6b7169203331";

inline std::string traceparent(const std::string& flags = "01", const std::string& version = "00") {
    return version + '-' + trace_id + '-' + parent_id + '-' + flags;
}

/// One record, start to end.
inline void ingest(const auto& tracer, const im::sink_record& record,
                   const std::string& flags = "01") {
    const auto span = tracer.ingest(record, headers{{"traceparent", traceparent(flags)}});
}

} // namespace sdk
