#pragma once

/// Metrics and traces through the opentelemetry-cpp API 1.13, ABI 1 or 2; the host owns the SDK.
/// Start at `otel_reporter` and `otel_tracer`.

#include <icemetrics/support/detail/standard.hpp>

#ifdef ICEMETRICS_HAS_CXX20
#include <icemetrics/core.hpp>
#include <icemetrics/reporters/otel/otel_reporter.hpp>
#include <icemetrics/reporters/otel/registration.hpp>
#include <icemetrics/tracing/otel_tracer.hpp>
#endif
