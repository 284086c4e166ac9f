// One `add` under each thread-safe policy, for a look at its instructions.
#include <icemetrics/core.hpp>

template <class Storage>
using scan = icemetrics::scan<icemetrics::context<Storage, icemetrics::any_reporter>>;

extern "C" void add_per_thread(const scan<icemetrics::per_thread_storage>& to, long bytes) {
    to.add(icemetrics::scan_metric::total_file_size_in_bytes, bytes);
}

extern "C" void add_atomic(const scan<icemetrics::atomic_storage>& to, long bytes) {
    to.add(icemetrics::scan_metric::total_file_size_in_bytes, bytes);
}
