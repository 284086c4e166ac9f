#include "operation.hpp"

#include <icemetrics/icemetrics.hpp>

#include <algorithm>

namespace explain {
namespace {

template <im::metric_enum Metric>
double amount_of(const im::metric_map<Metric>& metrics, Metric metric) noexcept {
    return static_cast<double>(std::max<std::int64_t>(metrics[metric].value_or(0), 0));
}

} // namespace

figures& figures::operator+=(const figures& more) noexcept {
    for (const auto part :
         {&figures::seconds, &figures::files, &figures::bytes, &figures::manifests_read,
          &figures::manifests, &figures::delete_files, &figures::delete_bytes, &figures::retries,
          &figures::counts_skipped_files})
        this->*part += more.*part;
    return *this;
}

figures figures_of(const im::scan_report& report) noexcept {
    using enum im::scan_metric;
    const im::pruning manifests = im::cost_of(report.metrics).data_manifests;
    return {.seconds = amount_of(report.metrics, total_planning_duration) / 1e9,
            .files = amount_of(report.metrics, result_data_files),
            .bytes = amount_of(report.metrics, total_file_size_in_bytes),
            .manifests_read = static_cast<double>(manifests.kept),
            .manifests = static_cast<double>(manifests.total()),
            .delete_files = amount_of(report.metrics, result_delete_files),
            .delete_bytes = amount_of(report.metrics, total_delete_file_size_in_bytes),
            .counts_skipped_files = report.metrics.contains(skipped_data_files) ? 1.0 : 0.0};
}

figures figures_of(const im::commit_report& report) noexcept {
    using enum im::commit_metric;
    return {.seconds = amount_of(report.metrics, total_duration) / 1e9,
            .files = amount_of(report.metrics, total_data_files),
            .bytes = amount_of(report.metrics, total_files_size_bytes),
            .delete_files = amount_of(report.metrics, total_delete_files),
            .retries = std::max(amount_of(report.metrics, attempts) - 1, 0.0)};
}

figures figures_of(const im::failure_report& report) noexcept {
    return {.seconds = std::max(std::chrono::duration<double>{report.duration}.count(), 0.0)};
}

} // namespace explain
