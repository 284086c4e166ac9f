// What an engine calls in its hot loops, for a look at the instructions.
#include <icemetrics/core.hpp>

template <class Storage>
using metrics = icemetrics::context<Storage, icemetrics::any_reporter>;

template <class Storage>
using scan = icemetrics::scan<metrics<Storage>>;

extern "C" void add_per_thread(const scan<icemetrics::per_thread_storage>& to, long bytes) {
    to.add(icemetrics::scan_metric::total_file_size_in_bytes, bytes);
}

extern "C" void add_atomic(const scan<icemetrics::atomic_storage>& to, long bytes) {
    to.add(icemetrics::scan_metric::total_file_size_in_bytes, bytes);
}

extern "C" void plan_task(const scan<icemetrics::per_thread_storage>& to, long bytes, long records,
                          long delete_bytes, long delete_records) {
    to.task_planned({.size_in_bytes = bytes, .record_count = records},
                    {{.size_in_bytes = delete_bytes, .record_count = delete_records}});
}

extern "C" void
add_declared(const scan<icemetrics::per_thread_storage>& to,
             const icemetrics::declared_counter<metrics<icemetrics::per_thread_storage>>& counter) {
    to.add(counter);
}
