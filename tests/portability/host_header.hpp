#pragma once

// What an engine's widely included header can say with the declarations alone.
#include <icemetrics/fwd.hpp>

struct engine_reporter;

using host_metrics =
    icemetrics::context<icemetrics::per_thread_storage,
                        icemetrics::chain<engine_reporter, icemetrics::in_memory_reporter>>;

void count_file(const icemetrics::scan<host_metrics>& scan, icemetrics::scan_metric metric);
void count_file(const icemetrics::local<icemetrics::context<>>& local);
void explain_to_user(const icemetrics::scan_report& report);
