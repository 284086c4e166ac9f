#include "harness.hpp"
#include "reporters/rest/loopback_server.hpp"

#include <icemetrics/rest.hpp>

#include <malloc.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <filesystem>
#include <future>
#include <iterator>
#include <memory>
#include <string>
#include <vector>

namespace {

using namespace std::chrono_literals;
using steady = std::chrono::steady_clock;

const std::size_t queue_size = im::delivery_options{}.max_reports;

const im::scan_report& addressed_report() {
    static const im::scan_report report = [] {
        im::scan_report usual = bench::usual_report();
        usual.identifier = std::make_shared<im::table_identifier>(
            im::table_identifier{"prod", {"sales"}, "orders"});
        return usual;
    }();
    return report;
}

im::rest_reporter reporter_for(const harness::loopback_server& catalog, std::int64_t workers = 1) {
    return *im::rest_reporter::from_properties(
        {{"uri", catalog.uri()},
         {"rest-metrics-reporting-enabled", "true"},
         {"rest-metrics-reporting-workers", std::to_string(workers)}});
}

/// A `rest_reporter` whose worker is waiting for a catalog that does not answer.
class stalled {
public:
    stalled() {
        catalog_.start();
        rest_.report(addressed_report());
        reached_.get_future().wait();
    }

    ~stalled() {
        rest_.close(0s);
        released_.set_value();
    }

    void report() const { rest_.report(addressed_report()); }
    [[nodiscard]] im::delivery_stats stats() const { return rest_.stats(); }

private:
    std::promise<void> reached_;
    std::promise<void> released_;
    harness::loopback_server catalog_{[this](const httplib::Request&, httplib::Response&) {
        reached_.set_value();
        released_.get_future().wait();
    }};
    im::rest_reporter rest_ = reporter_for(catalog_);
};

void copy_report() {
    im::scan_report copy = addressed_report();
    benchmark::DoNotOptimize(copy);
}

double nanoseconds_for(std::size_t calls, auto call) {
    const steady::time_point start = steady::now();
    for (std::size_t i = 0; i < calls; ++i) call();
    return std::chrono::duration<double, std::nano>{steady::now() - start}.count();
}

/// Of single calls, each with one reading of the clock in it.
double percentile_99(std::size_t calls, auto call) {
    std::vector<double> times(calls);
    for (double& time : times) time = nanoseconds_for(1, call);
    std::sort(times.begin(), times.end());
    return times[calls * 99 / 100];
}

/// The mean of `calls` reports to a stalled catalog, against as many copies made and destroyed.
void report_while_stalled(benchmark::State& state, std::size_t calls) {
    const auto count = static_cast<double>(calls);
    while (state.KeepRunning()) {
        const stalled rest;
        const double copying = nanoseconds_for(calls, copy_report);
        const double reporting = nanoseconds_for(calls, [&] { rest.report(); });
        state.SetIterationTime(reporting / count / 1e9);
        state.counters["copy_ns"] = copying / count;
        state.counters["times_a_copy"] = reporting / copying;
        bench::require(state, rest.stats().pending == queue_size);
    }
    const stalled rest;
    state.counters["copy_p99_ns"] = percentile_99(calls, copy_report);
    state.counters["p99_ns"] = percentile_99(calls, [&] { rest.report(); });
}

double heap_in_use() {
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd);
}

double thread_count() {
    return static_cast<double>(
        std::distance(std::filesystem::directory_iterator{"/proc/self/task"}, {}));
}

void growth_while_stalled(benchmark::State& state) {
    while (state.KeepRunning()) {
        const stalled rest;
        const double threads = thread_count();
        const double empty = heap_in_use();
        for (int i = 0; i < 10'000; ++i) rest.report();
        const double full = heap_in_use();
        for (int i = 10'000; i < 100'000; ++i) rest.report();
        state.counters["bytes_for_first_10000"] = full - empty;
        state.counters["bytes_for_next_90000"] = heap_in_use() - full;
        state.counters["bytes_counted"] = static_cast<double>(rest.stats().pending_bytes);
        state.counters["threads_added"] = thread_count() - threads;
        bench::require(state, rest.stats().accepted == 100'001);
    }
    state.SetLabel("untimed");
}

/// From the first report until the catalog has answered the last.
void deliver_to_healthy(benchmark::State& state) {
    constexpr int reports = 2000;
    std::atomic<int> arrived{0};
    harness::loopback_server catalog{
        [&](const httplib::Request& request, httplib::Response& reply) {
            const bool is_report = request.method == "POST";
            arrived += is_report ? 1 : 0;
            reply.status = is_report ? 204 : 200;
            reply.body = is_report ? "" : "{}";
        }};
    catalog.start();
    while (state.KeepRunning()) {
        const im::rest_reporter rest = reporter_for(catalog, state.range(0));
        const double nanoseconds = nanoseconds_for(1, [&] {
            for (int i = 0; i < reports; ++i) rest.report(addressed_report());
            rest.flush(60s);
        });
        state.SetIterationTime(nanoseconds / reports / 1e9);
        state.counters["reports_a_second"] = reports / nanoseconds * 1e9;
        state.counters["lost"] = reports - arrived;
        bench::require(state, arrived == reports && rest.stats().delivered == reports);
    }
}

void copy(benchmark::State& state) {
    while (state.KeepRunning()) copy_report();
}

BENCHMARK(copy)->Name("delivery/a copy of the report");
BENCHMARK_CAPTURE(report_while_stalled, queued, queue_size - 1)
    ->Name("delivery/stalled/until_full")
    ->Iterations(1)
    ->UseManualTime();
BENCHMARK_CAPTURE(report_while_stalled, all, 100'000)
    ->Name("delivery/stalled/100000_reports")
    ->Iterations(1)
    ->UseManualTime();
BENCHMARK(growth_while_stalled)->Name("delivery/stalled/growth")->Iterations(1);
BENCHMARK(deliver_to_healthy)
    ->Name("delivery/healthy")
    ->ArgName("workers")
    ->Arg(1)
    ->Arg(4)
    ->Iterations(1)
    ->UseManualTime();

} // namespace
