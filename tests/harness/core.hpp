#pragma once

#include "harness/manual_clock.hpp"

#include <icemetrics/core.hpp>

#include <doctest/doctest.h>

#include <chrono>
#include <string>
#include <thread>
#include <vector>

namespace im = icemetrics;
using namespace std::chrono_literals;
using harness::manual_clock;
using im::commit_metric;
using im::scan_metric;

#define COUNTING_STORAGES im::plain_storage, im::atomic_storage, im::per_thread_storage
#define THREAD_SAFE_STORAGES im::atomic_storage, im::per_thread_storage

/// A context that keeps its reports, on a clock that the test moves.
template <class Storage = im::per_thread_storage>
using kept = im::context<Storage, im::in_memory_reporter, manual_clock>;

inline im::scan_info any_scan() {
    return {};
}

inline im::commit_info any_commit() {
    return {};
}

template <class Report>
Report only_report(const im::in_memory_reporter& memory) {
    const std::vector<Report> reports = memory.reports<Report>();
    REQUIRE(reports.size() == 1);
    return reports.at(0);
}

template <class Storage>
im::scan_report finished(const im::scan<kept<Storage>>& scan, const kept<Storage>& metrics) {
    metrics.reporter().reset();
    scan.finish(any_scan);
    return only_report<im::scan_report>(metrics.reporter());
}

/// Runs `work(index)` on that many threads, and joins them.
template <class Work>
void on_threads(int count, Work work) {
    std::vector<std::thread> threads;
    threads.reserve(static_cast<std::size_t>(count));
    for (int index = 0; index < count; ++index) threads.emplace_back(work, index);
    for (std::thread& thread : threads) thread.join();
}
