#pragma once

/// The core, with explaining and logging reports, `fmt` formatters, reporters chosen by properties,
/// background delivery and `basic_rest_reporter`. Needs fmt.

#include <icemetrics/catalog/basic_rest_reporter.hpp>
#include <icemetrics/config/cached_reporter.hpp>
#include <icemetrics/config/combine.hpp>
#include <icemetrics/config/filtering_reporter.hpp>
#include <icemetrics/config/reporter_registry.hpp>
#include <icemetrics/core.hpp>
#include <icemetrics/delivery/background_reporter.hpp>
#include <icemetrics/explain/explain.hpp>
#include <icemetrics/explain/findings.hpp>
#include <icemetrics/explain/formatters.hpp>
#include <icemetrics/explain/logging_reporter.hpp>
#include <icemetrics/explain/scan_cost.hpp>
#include <icemetrics/explain/table_summary.hpp>
#include <icemetrics/text/filter_text.hpp>
#include <icemetrics/text/printable.hpp>
