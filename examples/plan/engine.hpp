#pragma once

#include "manifests/manifest.hpp"
#include "manifests/manifest_list.hpp"
#include "pruning/delete_index.hpp"
#include "scan_request.hpp"
#include "support/parallel.hpp"

#include <icemetrics/core.hpp>

#include <algorithm>
#include <atomic>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <set>
#include <vector>

// All of the engine's instrumentation is in this file: the lines that use `scan`, `local` or
// `commit`. Under `noop_storage` they compile to nothing.
namespace plan {

/// A past commit cannot be timed.
inline im::context_options metrics_options() {
    return {.unsupported = {im::commit_metric::total_duration}};
}

inline im::delete_kind kind_of(const content_file& deletes) {
    if (deletes.is_deletion_vector) return im::delete_kind::deletion_vector;
    return deletes.content == file_content::equality_deletes ? im::delete_kind::equality
                                                             : im::delete_kind::position;
}

inline im::planned_delete describe_delete(const content_file* deletes) {
    return {deletes->size_in_bytes, deletes->records, deletes->vector_size};
}

/// Calls `keep` with each file of a manifest that the filter does not rule out.
template <class Context>
void scan_manifest(const im::local<Context>& local, const scan_request& request, im::content kind,
                   const manifest_file& manifest, const std::set<int>& columns,
                   std::invocable<content_file&> auto keep) {
    auto pruning = local.time(im::scan_metric::manifest_filter_duration);
    if (!request.pruning.keeps(manifest)) return local.manifest_skipped(kind);
    local.manifest_scanned(kind);
    pruning.stop();

    auto reading = local.time(im::scan_metric::manifest_read_duration);
    std::vector<content_file> files = read_manifest(*request.source, manifest, columns);
    reading.stop();

    const auto filtering = local.time(im::scan_metric::manifest_filter_duration);
    for (content_file& file : files) {
        if (request.pruning.keeps(file))
            keep(file);
        else
            local.file_skipped(kind);
    }
}

template <class Context>
delete_index index_deletes(const im::scan<Context>& scan, const scan_request& request,
                           const std::vector<manifest_file>& manifests) {
    std::vector<std::vector<content_file>> kept(manifests.size());
    parallel_for(manifests.size(), request.threads, [&](std::size_t i) {
        const auto local = scan.local();
        const auto index = [&](content_file& file) {
            local.delete_file_indexed(kind_of(file));
            kept[i].push_back(std::move(file));
        };
        scan_manifest(local, request, im::content::deletes, manifests[i], request.pruning.columns(),
                      index);
    });
    return {*request.source, std::move(kept)};
}

/// Pairs each data file with its delete files. An engine that reads data would hand these tasks
/// to its executor; this one returns their number.
template <class Context>
std::size_t plan_tasks(const im::scan<Context>& scan, const scan_request& request,
                       const std::vector<manifest_file>& manifests, const delete_index& index) {
    std::set<int> columns = request.pruning.columns();
    columns.insert(index.columns().begin(), index.columns().end());
    std::atomic<std::size_t> tasks{0};
    parallel_for(manifests.size(), request.threads, [&](std::size_t i) {
        const auto local = scan.local();
        std::vector<const content_file*> deletes;
        const auto plan_task = [&](const content_file& file) {
            index.find(file, deletes);
            ++tasks;
            local.task_planned({.size_in_bytes = file.size_in_bytes,
                                .record_count = std::max<std::int64_t>(file.records, 0),
                                .uncompacted = file.size_in_bytes < request.compacted_size},
                               deletes, describe_delete);
        };
        scan_manifest(local, request, im::content::data, manifests[i], columns, plan_task);
    });
    return tasks;
}

/// Plans a scan and reports it. If planning throws, the scan ends unfinished: there is no report.
template <class Context>
std::size_t plan_scan(const im::table<Context>& metrics, const scan_request& request) {
    const auto scan = metrics.start_scan();
    // These are absent from a report unless they are fed, and an empty result feeds nothing.
    scan.add(im::scan_metric::result_data_records, 0);
    scan.add(im::scan_metric::result_delete_records, 0);
    scan.add(im::scan_metric::uncompacted_data_files, 0);

    auto reading = scan.time(im::scan_metric::manifest_read_duration);
    const manifest_list manifests = read_manifest_list(*request.source, *request.version);
    reading.stop();
    scan.manifests_listed(im::content::data, manifests.data.size());
    scan.manifests_listed(im::content::deletes, manifests.deletes.size());
    if (manifests.data.empty() && manifests.deletes.empty())
        scan.add(im::scan_metric::manifest_filter_duration, 0);

    const delete_index deletes = index_deletes(scan, request, manifests.deletes);
    const std::size_t tasks = plan_tasks(scan, request, manifests.data, deletes);

    scan.finish([&] {
        return im::scan_info{.snapshot_id = request.version->id,
                             .schema_id = request.schema_id,
                             .projected_field_ids = request.field_ids,
                             .projected_field_names = request.field_names,
                             .filter = request.filter};
    });
    return tasks;
}

/// Reports the commit that made a snapshot. An engine that writes would call `commit.attempt()`
/// before each try, between the start and the finish.
template <class Context>
void report_commit(const im::table<Context>& metrics, const snapshot& version) {
    const auto commit = metrics.start_commit();
    commit.finish([&] {
        return im::commit_info{.snapshot_id = version.id,
                               .sequence_number = version.sequence_number,
                               .operation = version.operation,
                               .summary = version.summary};
    });
}

} // namespace plan
