#pragma once

#include <icemetrics/reporters/otel/otel_reporter.hpp>
#include <icemetrics/reporters/registry/reporter_registry.hpp>

#include <utility>

namespace icemetrics {

/// Adds `otel`, on the given provider or else the global one. An error if it is there.
template <provider_pointer<opentelemetry::metrics::MeterProvider> Pointer =
              opentelemetry::nostd::shared_ptr<opentelemetry::metrics::MeterProvider>>
result<void> register_otel_reporter(reporter_registry& registry, Pointer provider = {}) {
    const auto shared = detail::shared<opentelemetry::metrics::MeterProvider>(std::move(provider));
    return registry.add("otel", [shared](const string_map& properties) {
        return otel_reporter::from_properties(properties, shared);
    });
}

} // namespace icemetrics
