#pragma once

#include "engine.hpp"

#include <icemetrics/core.hpp>

#include <atomic>
#include <cstddef>
#include <memory>
#include <optional>
#include <set>
#include <shared_mutex>
#include <string>
#include <string_view>
#include <vector>

namespace iceberg {

namespace im = icemetrics;
using metrics_t = im::context<im::per_thread_storage, im::any_reporter>;

/// One execution of a scan. It plans a manifest at a time, on whichever thread asks for more.
class file_list {
public:
    struct batch {
        std::size_t number = 0;
        std::vector<plan::content_file> files{};
    };

    /// Starts the scan, and reads nothing yet. The request must have a snapshot.
    file_list(const im::table<metrics_t>& table, std::shared_ptr<const plan::scan_request> request);

    /// Reads the manifest list and the delete manifests. Call it once, before the rest.
    void open();

    [[nodiscard]] std::size_t manifests() const { return manifests_.data.size(); }

    /// The data files of the next manifest, which may be none. Empty after the last manifest.
    std::optional<batch> next();

    /// The delete files of a data file that is about to be read.
    std::vector<const plan::content_file*> open_file(const plan::content_file& file) const;

    /// From 0 to 100.
    [[nodiscard]] double progress() const;

    /// The counts, once the manifests that other threads are reading are done.
    [[nodiscard]] im::metric_map<im::scan_metric> settled_counts() const;

    /// Reports the scan: as failed, if the query ended with an error before it was all planned.
    void end(const std::string& query_id, std::optional<std::string_view> error) const;

private:
    std::shared_ptr<const plan::scan_request> request_;
    im::scan<metrics_t> scan_;
    plan::manifest_list manifests_;
    std::optional<plan::delete_index> deletes_;
    std::set<int> columns_;
    std::atomic<std::size_t> claimed_{0};
    std::atomic<std::size_t> done_{0};
    mutable std::shared_mutex reading_; // shared by each thread that reads a manifest
};

} // namespace iceberg
