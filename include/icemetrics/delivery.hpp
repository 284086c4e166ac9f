#pragma once

/// The core, with delivery in the background, to a catalog through the host's own HTTP client, and
/// to several reporters or for some tables only. Needs only the standard library.
/// Start at `basic_rest_reporter` or `background_reporter`.

#include <icemetrics/support/detail/standard.hpp>

#ifdef ICEMETRICS_HAS_CXX20
#include <icemetrics/core.hpp>
#include <icemetrics/reporters/background/background_reporter.hpp>
#include <icemetrics/reporters/combine.hpp>
#include <icemetrics/reporters/filtering/filtering_reporter.hpp>
#include <icemetrics/reporters/registry/cached_reporter.hpp>
#include <icemetrics/reporters/registry/reporter_registry.hpp>
#include <icemetrics/reporters/rest/basic_rest_reporter.hpp>
#include <icemetrics/support/printable.hpp>
#endif
