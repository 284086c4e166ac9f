#pragma once

/// Reading reports and filters, and conversions to and from Boost.JSON values.
/// Link Boost.JSON, or include <boost/json/src.hpp> in one source file. Start at `parse_report`.

#include <icemetrics/support/detail/standard.hpp>

#ifdef ICEMETRICS_HAS_CXX20
#include <icemetrics/core.hpp>
#include <icemetrics/wire/boost_values.hpp>
#include <icemetrics/wire/parse.hpp>
#endif
