// An event through icemetrics.h, beside the same event in C++ and a call that only returns a
// constant. The calls go to the shared library.
#include "harness.hpp"

#include <icemetrics/icemetrics.h>

#include <vector>

namespace {

using bench::time_separate_adds;

/// One live scan, whose count of `metric` must end up as the number of iterations.
class c_scan {
public:
    c_scan(benchmark::State& state, const char* metric) : state_(&state), metric_(metric) {
        icemetrics_options options{};
        options.struct_size = sizeof options;
        options.on_report = [](void*, const char*, size_t, icemetrics_report*) {};
        icemetrics_context* context = icemetrics_context_open(&options, nullptr);
        icemetrics_table* table =
            icemetrics_table_open(context, {}, nullptr, 0, icemetrics_str("t"), nullptr);
        handle = icemetrics_scan_start(table);
        hits =
            icemetrics_metric_declare(context, icemetrics_str("hits"), ICEMETRICS_COUNT, nullptr);
        icemetrics_table_free(table);
        icemetrics_context_free(context);
    }

    ~c_scan() {
        const icemetrics_text name = icemetrics_str(metric_);
        std::int64_t count = 0;
        icemetrics_scan_so_far(handle, &name, &count, 1);
        bench::require(*state_, count == state_->iterations());
        icemetrics_metric_free(hits);
        icemetrics_scan_free(handle);
    }

    icemetrics_scan* handle;
    icemetrics_metric* hits;

private:
    benchmark::State* state_;
    const char* metric_;
};

template <bool WithCall, class Event>
void in_cpp(benchmark::State& state, Event event) {
    const bench::looked_at<im::per_thread_storage> metrics;
    const auto hits = metrics.declare_counter("hits");
    const auto scan = metrics.table("t").start_scan();
    const auto local = scan.local();
    benchmark::DoNotOptimize(&local);
    time_separate_adds(state, [&](auto) __attribute__((always_inline)) {
        event(scan, local, hits);
        if constexpr (WithCall) icemetrics_version();
    });
}

void empty_call(benchmark::State& state) {
    time_separate_adds(state, [](auto) { icemetrics_version(); });
}

void c_file_skipped(benchmark::State& state) {
    const c_scan scan{state, "skipped-data-files"};
    time_separate_adds(
        state, [on = scan.handle](auto) { icemetrics_scan_file_skipped(on, ICEMETRICS_DATA); });
}

void c_local_file_skipped(benchmark::State& state) {
    const c_scan scan{state, "skipped-data-files"};
    icemetrics_local* local = icemetrics_local_start(scan.handle);
    time_separate_adds(state,
                       [local](auto) { icemetrics_local_file_skipped(local, ICEMETRICS_DATA); });
    icemetrics_local_free(local);
}

void c_task_planned(benchmark::State& state) {
    const c_scan scan{state, "result-data-files"};
    const icemetrics_file file{sizeof file, 4096, 100, ICEMETRICS_HAS_RECORD_COUNT};
    time_separate_adds(state, [&, on = scan.handle](auto) {
        icemetrics_scan_task_planned(on, &file, nullptr, 0);
    });
}

void c_task_with_deletes(benchmark::State& state) {
    const c_scan scan{state, "result-data-files"};
    const icemetrics_file file{sizeof file, 4096, 100, ICEMETRICS_HAS_RECORD_COUNT};
    const std::array deletes{file, file};
    time_separate_adds(state, [&, on = scan.handle](auto) {
        icemetrics_scan_task_planned(on, &file, deletes.data(), deletes.size());
    });
}

void c_add(benchmark::State& state) {
    const c_scan scan{state, "hits"};
    time_separate_adds(
        state, [on = scan.handle, hits = scan.hits](auto) { icemetrics_scan_add(on, hits, 1); });
}

template <bool WithCall>
void cpp_file_skipped(benchmark::State& state) {
    in_cpp<WithCall>(state, [](auto& scan, auto&, auto&) { scan.file_skipped(im::content::data); });
}

template <bool WithCall>
void cpp_local_file_skipped(benchmark::State& state) {
    in_cpp<WithCall>(state,
                     [](auto&, auto& local, auto&) { local.file_skipped(im::content::data); });
}

template <bool WithCall>
void cpp_task_planned(benchmark::State& state) {
    im::planned_file file{.size_in_bytes = 4096, .record_count = 100};
    benchmark::DoNotOptimize(&file);
    in_cpp<WithCall>(state, [&](auto& scan, auto&, auto&) { scan.task_planned(file); });
}

template <bool WithCall>
void cpp_task_with_deletes(benchmark::State& state) {
    im::planned_file file{.size_in_bytes = 4096, .record_count = 100};
    std::vector<im::planned_delete> deletes(2, {.size_in_bytes = 4096, .record_count = 100});
    benchmark::DoNotOptimize(&file);
    benchmark::DoNotOptimize(&deletes);
    in_cpp<WithCall>(state, [&](auto& scan, auto&, auto&) { scan.task_planned(file, deletes); });
}

template <bool WithCall>
void cpp_add(benchmark::State& state) {
    in_cpp<WithCall>(state, [](auto& scan, auto&, auto& hits) { scan.add(hits, 1); });
}

BENCHMARK(empty_call)->Name("c/an empty call");
BENCHMARK(c_file_skipped)->Name("c/file_skipped");
BENCHMARK(cpp_file_skipped<false>)->Name("c/file_skipped in C++");
BENCHMARK(cpp_file_skipped<true>)->Name("c/file_skipped in C++, and an empty call");
BENCHMARK(c_local_file_skipped)->Name("c/local file_skipped");
BENCHMARK(cpp_local_file_skipped<false>)->Name("c/local file_skipped in C++");
BENCHMARK(cpp_local_file_skipped<true>)->Name("c/local file_skipped in C++, and an empty call");
BENCHMARK(c_task_planned)->Name("c/task_planned");
BENCHMARK(cpp_task_planned<false>)->Name("c/task_planned in C++");
BENCHMARK(cpp_task_planned<true>)->Name("c/task_planned in C++, and an empty call");
BENCHMARK(c_task_with_deletes)->Name("c/task with deletes");
BENCHMARK(cpp_task_with_deletes<false>)->Name("c/task with deletes in C++");
BENCHMARK(cpp_task_with_deletes<true>)->Name("c/task with deletes in C++, and an empty call");
BENCHMARK(c_add)->Name("c/declared add");
BENCHMARK(cpp_add<false>)->Name("c/declared add in C++");
BENCHMARK(cpp_add<true>)->Name("c/declared add in C++, and an empty call");

} // namespace
