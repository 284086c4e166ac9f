#pragma once

/// Posting reports to an Iceberg REST catalog, with discovery and authentication.
/// Needs libcurl 7.66, Boost.JSON and fmt. Start at `rest_reporter`.

#include <icemetrics/support/detail/standard.hpp>

#ifdef ICEMETRICS_HAS_CXX20
#include <icemetrics/icemetrics.hpp>
#include <icemetrics/reporters/rest/curl_transport.hpp>
#include <icemetrics/reporters/rest/rest_reporter.hpp>
#endif
