#pragma once

/// Reports as series on the host's prometheus-cpp registry. Start at `prometheus_reporter`.

#include <icemetrics/core.hpp>
#include <icemetrics/prometheus/prometheus_reporter.hpp>
