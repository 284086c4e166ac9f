#pragma once

/// Counting, reports, filters, `to_json` and the in-process reporters.
/// Needs only the standard library, and neither exceptions nor RTTI. Start at `context`.

#include <icemetrics/support/detail/standard.hpp>

#ifdef ICEMETRICS_HAS_CXX20
#include <icemetrics/record/context.hpp>
#include <icemetrics/record/counter.hpp>
#include <icemetrics/record/storage/atomic_storage.hpp>
#include <icemetrics/record/storage/per_thread_storage.hpp>
#include <icemetrics/record/storage/plain_storage.hpp>
#include <icemetrics/record/timer.hpp>
#include <icemetrics/report/filter/filter.hpp>
#include <icemetrics/report/filter/mask.hpp>
#include <icemetrics/report/filter/walk.hpp>
#include <icemetrics/reporters/any_reporter.hpp>
#include <icemetrics/reporters/chain.hpp>
#include <icemetrics/reporters/in_memory_reporter.hpp>
#include <icemetrics/support/version.hpp>
#include <icemetrics/tracing/noop_tracer.hpp>
#include <icemetrics/wire/to_json.hpp>
#endif
