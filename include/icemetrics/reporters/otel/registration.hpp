#pragma once

#include <icemetrics/reporters/otel/otel_reporter.hpp>
#include <icemetrics/reporters/registry/reporter_registry.hpp>

#include <utility>

namespace icemetrics {

/// Adds `otel`, on the given provider or else the global one. An error if it is there.
template <
    detail::owner_of<detail::meter_provider> Pointer = detail::otel_ptr<detail::meter_provider>>
result<void> register_otel_reporter(reporter_registry& registry, Pointer provider = {}) {
    const auto shared = detail::shared<detail::meter_provider>(std::move(provider));
    return registry.add("otel", [shared](const string_map& properties) {
        return otel_reporter::from_properties(properties, shared);
    });
}

} // namespace icemetrics
