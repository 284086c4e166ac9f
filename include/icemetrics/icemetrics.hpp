#pragma once

/// All of `delivery.hpp`, with explaining and logging reports, `fmt` formatters, and reporters
/// chosen by properties. Needs fmt.

#include <icemetrics/delivery.hpp>
#include <icemetrics/explain/explain.hpp>
#include <icemetrics/explain/filter_text.hpp>
#include <icemetrics/explain/findings.hpp>
#include <icemetrics/explain/formatters.hpp>
#include <icemetrics/explain/scan_cost.hpp>
#include <icemetrics/explain/table_summary.hpp>
#include <icemetrics/reporters/logging_reporter.hpp>
#include <icemetrics/reporters/registry/cached_reporter.hpp>
