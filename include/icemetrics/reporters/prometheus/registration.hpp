#pragma once

#include <icemetrics/reporters/prometheus/prometheus_reporter.hpp>
#include <icemetrics/reporters/registry/reporter_registry.hpp>

namespace icemetrics {

/// Adds `prometheus`, on `series`, which must outlive the reporters. An error if it is there.
inline result<void> register_prometheus_reporter(reporter_registry& registry,
                                                 ::prometheus::Registry& series) {
    return registry.add("prometheus", [&series](const string_map& properties) {
        return prometheus_reporter::from_properties(properties, series);
    });
}

} // namespace icemetrics
