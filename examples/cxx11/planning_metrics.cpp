#include "planning_metrics.hpp"

#include <icemetrics/core.hpp>

#include <cstdio>

namespace im = icemetrics;

namespace {

struct printing_reporter {
    static void report(const im::scan_report& report) { std::puts(im::to_json(report).c_str()); }
};

using metrics_t = im::context<im::per_thread_storage, printing_reporter>;

const metrics_t& metrics() {
    static const metrics_t shared;
    return shared;
}

} // namespace

struct planning_metrics::scan {
    im::scan<metrics_t> handle;
};

planning_metrics::planning_metrics(const std::string& catalog, const std::string& schema,
                                   const std::string& table)
    : scan_(new scan{metrics().table(catalog, {schema}, table).start_scan()}) {}

planning_metrics::~planning_metrics() = default;

void planning_metrics::manifest(bool scanned) const noexcept {
    scan_->handle.manifests_listed(im::content::data);
    if (scanned)
        scan_->handle.manifest_scanned(im::content::data);
    else
        scan_->handle.manifest_skipped(im::content::data);
}

void planning_metrics::file_skipped() const noexcept {
    scan_->handle.file_skipped(im::content::data);
}

void planning_metrics::file_planned(std::int64_t bytes) const noexcept {
    scan_->handle.task_planned({.size_in_bytes = bytes});
}

void planning_metrics::finish(std::int64_t snapshot_id) const noexcept {
    scan_->handle.finish([&] { return im::scan_info{.snapshot_id = snapshot_id}; });
}
