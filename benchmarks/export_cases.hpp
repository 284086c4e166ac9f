#pragma once

#include "harness.hpp"
#include "harness/sample_reports.hpp"

#include <thread>

// The reports that each exporter is timed on, and one series that shows that they arrived.
namespace bench {

/// Until a process has had a second thread, its locks and reference counts are not atomic.
inline void become_multithreaded() {
    std::thread{[] {}}.join();
}

struct scan_case {
    static im::scan_report report() { return usual_report(); }
    static constexpr auto checked = im::scan_metric::result_data_files;
    static constexpr const char* otel_name = "iceberg.scan.result.data_files";
    static constexpr const char* prometheus_name = "iceberg_scan_result_data_files_total";
};

struct commit_case {
    static im::commit_report report() { return harness::full_commit("prod.sales.orders"); }
    static constexpr auto checked = im::commit_metric::attempts;
    static constexpr const char* otel_name = "iceberg.commit.attempts";
    static constexpr const char* prometheus_name = "iceberg_commit_attempts_total";
};

} // namespace bench
