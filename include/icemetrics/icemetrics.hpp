#pragma once

/// The core, and what needs fmt: explaining reports, logging them, and `fmt` formatters.

#include <icemetrics/config/cached_reporter.hpp>
#include <icemetrics/config/combine.hpp>
#include <icemetrics/config/filtering_reporter.hpp>
#include <icemetrics/config/reporter_registry.hpp>
#include <icemetrics/core.hpp>
#include <icemetrics/explain/explain.hpp>
#include <icemetrics/explain/findings.hpp>
#include <icemetrics/explain/formatters.hpp>
#include <icemetrics/explain/logging_reporter.hpp>
#include <icemetrics/explain/scan_cost.hpp>
#include <icemetrics/explain/table_summary.hpp>
#include <icemetrics/text/filter_text.hpp>
#include <icemetrics/text/printable.hpp>
