#pragma once

/// Posting reports to an Iceberg REST catalog, with discovery and authentication.
/// Needs libcurl 7.66, Boost.JSON and fmt. Start at `rest_reporter`.

#include <icemetrics/curl/curl_transport.hpp>
#include <icemetrics/curl/rest_reporter.hpp>
#include <icemetrics/icemetrics.hpp>
