#pragma once

/// Reports as series on the host's prometheus-cpp registry. Start at `prometheus_reporter`.

#include <icemetrics/support/detail/standard.hpp>

#ifdef ICEMETRICS_HAS_CXX20
#include <icemetrics/core.hpp>
#include <icemetrics/reporters/prometheus/prometheus_reporter.hpp>
#include <icemetrics/reporters/prometheus/registration.hpp>
#endif
