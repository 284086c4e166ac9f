// Both files of one program: with -DMETRICS_ON it counts, and without it does not. Every header is
// in both, so that a definition that is not inline fails to link.
#include <icemetrics/core.hpp>
#include <icemetrics/icemetrics.hpp>
#include <icemetrics/json.hpp>
#include <icemetrics/prometheus.hpp>
#include <icemetrics/rest.hpp>

#ifdef WITH_OTEL
#include <icemetrics/otel.hpp>
#endif

#include <cstdio>

namespace im = icemetrics;

namespace {

template <class Context>
std::size_t reports_of_one_scan() {
    const im::in_memory_reporter memory;
    const auto scan = Context{memory}.table("t").start_scan();
    scan.add(im::scan_metric::result_data_files);
    scan.finish([] { return im::scan_info{}; });
    return memory.size();
}

} // namespace

std::size_t reports_when_on();

#ifdef METRICS_ON
std::size_t reports_when_on() {
    return reports_of_one_scan<im::context<im::per_thread_storage, im::in_memory_reporter>>();
}
#else
int main() {
    std::printf("on: %zu report, off: %zu reports\n", reports_when_on(),
                reports_of_one_scan<im::context<>>());
}
#endif
