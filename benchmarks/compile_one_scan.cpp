// For timing the compiler: a file that starts, counts and finishes one scan.
#include <icemetrics/core.hpp>

namespace im = icemetrics;

void plan(const im::any_reporter& chosen, std::int64_t snapshot_id, std::int64_t bytes) {
    const im::context<im::per_thread_storage, im::any_reporter> metrics{chosen};
    const auto scan = metrics.table("prod", {"sales"}, "orders").start_scan();
    scan.task_planned({.size_in_bytes = bytes});
    scan.finish([&] { return im::scan_info{.snapshot_id = snapshot_id}; });
}
