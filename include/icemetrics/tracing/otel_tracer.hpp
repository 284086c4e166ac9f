#pragma once

#include <icemetrics/record/operation_tracer.hpp>
#include <icemetrics/reporters/otel/detail/otel_api.hpp>
#include <icemetrics/support/concepts.hpp>
#include <icemetrics/support/detail/properties.hpp>
#include <icemetrics/tracing/detail/commit_span.hpp>
#include <icemetrics/tracing/detail/ingest_span.hpp>
#include <icemetrics/tracing/detail/tracer_state.hpp>
#include <icemetrics/tracing/noop_tracer.hpp>
#include <icemetrics/tracing/sink_events.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

namespace icemetrics {

/// Follows a streaming sink's records from their source to the commit that makes them durable.
/// When it is not enabled a record costs a branch; `noop_tracer` is the same with no code at all.
///
/// Thread-safe. Copies share the records that wait for a commit, so use one for each sink.
class otel_tracer {
    using provider_type = opentelemetry::trace::TracerProvider;
    using provider_ptr = opentelemetry::nostd::shared_ptr<provider_type>;

public:
    using ingest_span = detail::ingest_span;
    using commit_span = detail::commit_span;

    /// Not enabled.
    otel_tracer() noexcept = default;

    /// On whichever provider is the global one at each span, so the SDK may be installed later.
    explicit otel_tracer(const tracing_options& options) : otel_tracer(provider_ptr{}, options) {}

    /// On this provider, which it keeps alive. Null means the global one.
    template <provider_pointer<provider_type> Pointer>
    otel_tracer(Pointer provider, const tracing_options& options) {
        if (options.enabled)
            state_ = std::make_shared<detail::tracer_state>(
                detail::shared<provider_type>(std::move(provider)), options);
    }

    /// With the options in `iceberg.tracing.*`.
    template <provider_pointer<provider_type> Pointer = provider_ptr>
    static result<otel_tracer> from_properties(const string_map& properties,
                                               Pointer provider = {}) {
        detail::property_reader in{properties};
        tracing_options options;
        options.enabled = in.flag(detail::tracing_switch_key).value_or(options.enabled);
        options.skip_unsampled =
            in.flag("iceberg.tracing.skip-unsampled").value_or(options.skip_unsampled);
        if (const auto most = in.number("iceberg.tracing.max-links", 0, INT32_MAX))
            options.max_links = static_cast<std::size_t>(*most);
        if (const auto one_in = in.number("iceberg.tracing.new-trace-one-in", 0, UINT32_MAX))
            options.new_trace_one_in = static_cast<std::uint32_t>(*one_in);
        if (in.failure()) return *in.failure();
        return otel_tracer{std::move(provider), options};
    }

    /// Guard costly arguments with it.
    [[nodiscard]] bool enabled() const noexcept { return state_ != nullptr; }

    /// Starts `iceberg-sink-ingest`, which continues the trace in `headers` or starts one. Each
    /// header is a pair, or a struct of two members: a key and a value, as text or bytes.
    template <iterable Headers = header_list>
    [[nodiscard]] ingest_span ingest(const sink_record& record,
                                     Headers&& headers = {}) const noexcept {
        return {state_.get(), record, headers};
    }

    /// Starts `iceberg-sink-commit`, a root span, for all the records ingested so far.
    [[nodiscard]] commit_span commit(const sink_commit& cycle) const noexcept {
        return commit(cycle, [](const sink_stream&) { return true; });
    }

    /// For a cycle that leaves some tables or partitions to a later one. `covers` must not call
    /// the tracer.
    template <std::predicate<const sink_stream&> Covers>
    [[nodiscard]] commit_span commit(const sink_commit& cycle, Covers&& covers) const noexcept {
        return {state_, cycle, covers};
    }

    /// For `context_options::tracer`: a span for each scan and commit, and its trace id in the
    /// report's metadata. Null when not enabled; valid while a copy of this tracer lives.
    [[nodiscard]] operation_tracer* operations() const noexcept {
        return state_ ? &state_->operations : nullptr;
    }

private:
    std::shared_ptr<detail::tracer_state> state_;
};

} // namespace icemetrics
