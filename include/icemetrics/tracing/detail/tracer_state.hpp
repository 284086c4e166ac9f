#pragma once

#include <icemetrics/reporters/otel/detail/otel_api.hpp>
#include <icemetrics/tracing/detail/ingest_ledger.hpp>
#include <icemetrics/tracing/detail/operation_spans.hpp>
#include <icemetrics/tracing/detail/span_source.hpp>
#include <icemetrics/tracing/detail/trace_headers.hpp>
#include <icemetrics/tracing/sink_events.hpp>

#include <atomic>
#include <cstdint>
#include <utility>

namespace icemetrics::detail {

/// What the copies of an enabled `otel_tracer` share.
struct tracer_state {
    tracer_state(otel_ptr<otel::trace::TracerProvider> provider, const tracing_options& chosen)
        : options(chosen), source(std::move(provider)) {}

    /// Whether to put a record to the host's sampler, which costs far more than this.
    bool offers(const trace_headers& headers) noexcept {
        if (headers.valid()) return headers.sampled() || !options.skip_unsampled;
        if (options.new_trace_one_in <= 1) return options.new_trace_one_in == 1;
        return without_parent.fetch_add(1, std::memory_order_relaxed) % options.new_trace_one_in ==
               0;
    }

    const tracing_options options;
    const span_source source;
    otel_operation_tracer operations{source};
    ingest_ledger ledger{options.max_links};
    std::atomic<std::uint64_t> without_parent{0};
};

} // namespace icemetrics::detail
