#pragma once

#include <icemetrics/support/error_handler.hpp>
#include <icemetrics/tracing/detail/span_source.hpp>

#include <opentelemetry/trace/scope.h>
#include <opentelemetry/trace/span.h>

#include <optional>
#include <string_view>
#include <utility>

namespace icemetrics::detail {

inline constexpr std::string_view left_by_exception = "left by an exception";

/// A span that is this thread's current one until it is destroyed, which ends it.
class current_span {
public:
    explicit current_span(span_ptr span) noexcept : span_(std::move(span)), scope_(span_) {}
    current_span(const current_span&) = delete;
    current_span& operator=(const current_span&) = delete;

    ~current_span() {
        scope_.reset(); // first, so that what an exporter does is no child of the span
        span_->End();
    }

    [[nodiscard]] otel::trace::Span& get() const noexcept { return *span_; }

    void fail(std::string_view message, std::string_view type) const noexcept {
        guarded("tracer", [&] { record_failure(*span_, message, type); });
    }

private:
    span_ptr span_;
    std::optional<otel::trace::Scope> scope_;
};

} // namespace icemetrics::detail
