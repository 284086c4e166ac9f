#pragma once

#include <cstdint>
#include <memory>
#include <string>

// What an engine on an older standard sees: a C++11 header with only the calls that it needs.
// icemetrics itself is included by planning_metrics.cpp, the one file that is built as C++20.

class planning_metrics {
public:
    planning_metrics(const std::string& catalog, const std::string& schema,
                     const std::string& table);
    planning_metrics(const planning_metrics&) = delete;
    planning_metrics& operator=(const planning_metrics&) = delete;
    ~planning_metrics();

    // From any thread.
    void manifest(bool scanned) const noexcept;
    void file_skipped() const noexcept;
    void file_planned(std::int64_t bytes) const noexcept;

    void finish(std::int64_t snapshot_id) const noexcept;

private:
    struct scan;
    std::unique_ptr<scan> scan_;
};
