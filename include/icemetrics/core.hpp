#pragma once

/// Counting, reports, filters, `to_json` and the in-process reporters.
/// Needs only the standard library, and neither exceptions nor RTTI. Start at `context`.

#include <icemetrics/counting/atomic_storage.hpp>
#include <icemetrics/counting/counter.hpp>
#include <icemetrics/counting/per_thread_storage.hpp>
#include <icemetrics/counting/plain_storage.hpp>
#include <icemetrics/counting/timer.hpp>
#include <icemetrics/filter/filter.hpp>
#include <icemetrics/filter/mask.hpp>
#include <icemetrics/filter/walk.hpp>
#include <icemetrics/handles/context.hpp>
#include <icemetrics/reporters/any_reporter.hpp>
#include <icemetrics/reporters/chain.hpp>
#include <icemetrics/reporters/in_memory_reporter.hpp>
#include <icemetrics/support/version.hpp>
#include <icemetrics/tracing/noop_tracer.hpp>
#include <icemetrics/writing/to_json.hpp>
