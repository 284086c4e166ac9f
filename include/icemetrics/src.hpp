#pragma once

/// Defines the functions of `icemetrics.h`. Include it in exactly one C++20 file of a program.
///
/// By itself it needs only the standard library. `ICEMETRICS_WITH_FMT` adds explaining and the
/// reporter `logging`; `ICEMETRICS_WITH_REST` adds those and `rest`. The packages and targets that
/// bring these parts' libraries define them.

#include <icemetrics/support/detail/standard.hpp>

#ifdef ICEMETRICS_HAS_CXX20
#include <icemetrics/c/commits.hpp>
#include <icemetrics/c/contexts.hpp>
#include <icemetrics/c/filters.hpp>
#include <icemetrics/c/locals.hpp>
#include <icemetrics/c/scans.hpp>
#endif
