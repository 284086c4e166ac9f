// A user's program: counts a scan and prints its report. -DWITH_JSON uses an opt-in part too.
#include <icemetrics/core.hpp>

#ifdef WITH_JSON
#include <icemetrics/json.hpp>
#endif

#include <cstdio>

namespace im = icemetrics;

int main() {
    const im::context<im::per_thread_storage, im::in_memory_reporter> metrics;
    const auto scan = metrics.table("prod", {"sales"}, "orders").start_scan();
    scan.task_planned({.size_in_bytes = 4096});
    scan.finish([] { return im::scan_info{.snapshot_id = ICEMETRICS_VERSION}; });
    const im::scan_report report = metrics.reporter().reports<im::scan_report>().at(0);
#ifdef WITH_JSON
    std::puts(boost::json::serialize(boost::json::value_from(report)).c_str());
#else
    std::puts(im::to_json(report).c_str());
#endif
}
