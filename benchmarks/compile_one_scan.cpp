// For timing the compiler: the core header, and one scan from start to report.
#include <icemetrics/core.hpp>

namespace im = icemetrics;

struct engine_reporter {
    void report(const im::scan_report&);
};

void plan(std::int64_t snapshot_id, std::int64_t bytes) {
    const im::context<im::per_thread_storage, engine_reporter> metrics;
    const auto scan = metrics.table("prod", {"sales"}, "orders").start_scan();
    scan.task_planned({.size_in_bytes = bytes});
    scan.finish([&] { return im::scan_info{.snapshot_id = snapshot_id}; });
}
