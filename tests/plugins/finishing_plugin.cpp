#include "plugin.hpp"

void scan_in_plugin(const host_metrics& metrics) {
    metrics.table("from a plugin").start_scan().finish([] { return icemetrics::scan_info{}; });
}
