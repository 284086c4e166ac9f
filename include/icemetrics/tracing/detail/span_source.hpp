#pragma once

#include <icemetrics/reporters/otel/detail/otel_api.hpp>
#include <icemetrics/support/detail/valid_utf8.hpp>

#include <opentelemetry/context/context.h>
#include <opentelemetry/trace/provider.h>
#include <opentelemetry/trace/span.h>
#include <opentelemetry/trace/span_context_kv_iterable.h>
#include <opentelemetry/trace/span_startoptions.h>
#include <opentelemetry/trace/tracer.h>
#include <opentelemetry/trace/tracer_provider.h>

#include <string>
#include <string_view>
#include <utility>

namespace icemetrics::detail {

using span_ptr = otel_ptr<otel::trace::Span>;

/// Starts spans on a given provider or, without one, on whichever is the global one at the time.
class span_source {
public:
    explicit span_source(otel_ptr<otel::trace::TracerProvider> given) : given_(std::move(given)) {
        if (given_) tracer_ = given_->GetTracer(scope_name, otel_text(version_));
        // Any other way of giving no parent makes a child of the active span.
        as_root_.parent = otel::context::Context{otel::trace::kIsRootSpanKey, true};
    }

    /// Null if no SDK is installed.
    [[nodiscard]] span_ptr start(const char* name, const otel::common::KeyValueIterable& attributes,
                                 const otel::trace::StartSpanOptions& options,
                                 const otel::trace::SpanContextKeyValueIterable& links =
                                     otel::trace::NullSpanContext{}) const noexcept {
        const auto start_on = [&](const otel_ptr<otel::trace::Tracer>& tracer) {
            span_ptr span =
                tracer ? tracer->StartSpan(name, attributes, links, options) : span_ptr{};
            if (span && !span->IsRecording() && !span->GetContext().IsValid()) span = nullptr;
            return span;
        };
        if (given_) return start_on(tracer_);
        const auto global = otel::trace::Provider::GetTracerProvider();
        return global ? start_on(global->GetTracer(scope_name, otel_text(version_))) : span_ptr{};
    }

    [[nodiscard]] const otel::trace::StartSpanOptions& as_root() const noexcept { return as_root_; }

private:
    std::string version_ = scope_version();
    otel_ptr<otel::trace::TracerProvider> given_;
    otel_ptr<otel::trace::Tracer> tracer_;
    otel::trace::StartSpanOptions as_root_;
};

/// The status and the `exception` event, for which the C++ API has no call.
inline void record_failure(otel::trace::Span& span, std::string_view message,
                           std::string_view type = {}) {
    const valid_utf8 valid_message{message}, valid_type{type};
    attribute_list<2> attributes;
    attributes.add_text("exception.message", valid_message.view());
    if (!type.empty()) attributes.add_text("exception.type", valid_type.view());
    span.AddEvent("exception", attributes);
    span.SetStatus(otel::trace::StatusCode::kError,
                   otel_text((message.empty() ? valid_type : valid_message).view()));
}

} // namespace icemetrics::detail
