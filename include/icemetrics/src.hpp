#pragma once

/// Defines the functions of `icemetrics.h`. Include it in exactly one C++20 file of a program.
///
/// By itself it needs only the standard library. `ICEMETRICS_WITH_FMT` adds explaining and the
/// reporter `logging`, `ICEMETRICS_WITH_JSON` reading filters and shares, and
/// `ICEMETRICS_WITH_REST` those and `rest` on libcurl. The packages and targets that bring these
/// libraries define them.

#include <icemetrics/support/detail/standard.hpp>

#ifdef ICEMETRICS_HAS_CXX20
#include <icemetrics/c/commits.hpp>
#include <icemetrics/c/contexts.hpp>
#include <icemetrics/c/filters.hpp>
#include <icemetrics/c/locals.hpp>
#include <icemetrics/c/scans.hpp>
#endif
