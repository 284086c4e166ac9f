// Defines what host_header.hpp only named. With -DMISTYPED it must not compile.
#include "host_header.hpp"

#include <icemetrics/core.hpp>

struct engine_reporter {
#ifdef MISTYPED
    static void reprot(const icemetrics::scan_report&) {}
#else
    static void report(const icemetrics::scan_report&) {}
#endif
};

void count_file(const icemetrics::scan<host_metrics>& scan, icemetrics::scan_metric metric) {
    scan.add(metric);
}

int main() {
    const host_metrics metrics;
    const auto scan = metrics.table("t").start_scan();
    count_file(scan, icemetrics::scan_metric::dvs);
    scan.finish([] { return icemetrics::scan_info{}; });
    return metrics.reporter().get<icemetrics::in_memory_reporter>().size() == 1 ? 0 : 1;
}
