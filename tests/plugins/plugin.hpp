#pragma once

#include <icemetrics/core.hpp>

using host_metrics =
    icemetrics::context<icemetrics::per_thread_storage, icemetrics::in_memory_reporter>;

/// Skips `times` files on the scan, and as many through a local and under a name.
extern "C" [[gnu::visibility("default")]] void
count_in_plugin(const icemetrics::scan<host_metrics>&, int times);

/// Times one step by name, with a local open meanwhile.
extern "C" [[gnu::visibility("default")]] void
time_in_plugin(const icemetrics::scan<host_metrics>&);

extern "C" [[gnu::visibility("default")]] void scan_in_plugin(const host_metrics&);
