#pragma once

/// All of `delivery.hpp`, with explaining and logging reports and `fmt` formatters. Needs fmt.

#include <icemetrics/support/detail/standard.hpp>

#ifdef ICEMETRICS_HAS_CXX20
#include <fmt/format.h>

// DuckDB's include path, for one, has a copy of fmt 6 in another namespace.
#if FMT_VERSION < 70100
#error \
    "this <fmt/format.h> is older than 7.1, or a host's renamed copy: <icemetrics/delivery.hpp> needs no fmt"
#else
#include <icemetrics/delivery.hpp>
#include <icemetrics/explain/explain.hpp>
#include <icemetrics/explain/filter_text.hpp>
#include <icemetrics/explain/findings.hpp>
#include <icemetrics/explain/formatters.hpp>
#include <icemetrics/explain/scan_cost.hpp>
#include <icemetrics/explain/table_summary.hpp>
#include <icemetrics/reporters/logging_reporter.hpp>
#endif
#endif
