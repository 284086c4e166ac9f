#include "file_list.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

namespace iceberg {

file_list::file_list(const im::table<metrics_t>& table,
                     std::shared_ptr<const plan::scan_request> request)
    : request_(std::move(request)), scan_(table.start_scan()) {}

void file_list::open() {
    manifests_ = plan::read_manifest_list(*request_->source, *request_->version);
    scan_.manifests_listed(im::content::data, manifests_.data.size());
    scan_.manifests_listed(im::content::deletes, manifests_.deletes.size());
    deletes_ = plan::index_deletes(scan_, *request_, manifests_.deletes);
    columns_ = request_->pruning.columns();
    columns_.insert(deletes_->columns().begin(), deletes_->columns().end());
}

std::optional<file_list::batch> file_list::next() {
    const std::shared_lock lock{reading_};
    batch planned{claimed_++};
    if (planned.number >= manifests()) return std::nullopt;

    // The local ends with this call, so none is open when the query is cut short.
    const auto local = scan_.local();
    plan::scan_manifest(local, *request_, im::content::data, manifests_.data[planned.number],
                        columns_, [&](plan::content_file& file) {
                            local.task_planned(
                                {.size_in_bytes = file.size_in_bytes,
                                 .record_count = std::max<std::int64_t>(file.records, 0)});
                            planned.files.push_back(std::move(file));
                        });
    if (++done_ == manifests()) scan_.stop_timer(); // the rest of the query is no planning
    return planned;
}

std::vector<const plan::content_file*> file_list::open_file(const plan::content_file& file) const {
    std::vector<const plan::content_file*> deletes;
    deletes_->find(file, deletes);
    scan_.deletes_applied(deletes, plan::describe_delete);
    return deletes;
}

double file_list::progress() const {
    using enum im::scan_metric;
    const auto now = scan_.so_far();
    const auto listed = now[total_data_manifests].value_or(0);
    const auto done =
        now[scanned_data_manifests].value_or(0) + now[skipped_data_manifests].value_or(0);
    return listed == 0 ? 0 : 100 * static_cast<double>(done) / static_cast<double>(listed);
}

im::metric_map<im::scan_metric> file_list::settled_counts() const {
    const std::unique_lock lock{reading_};
    return scan_.so_far();
}

void file_list::end(const std::string& query_id, std::optional<std::string_view> error) const {
    const auto describe = [&] {
        return im::scan_info{.snapshot_id = request_->version->id,
                             .schema_id = request_->schema_id,
                             .projected_field_ids = request_->field_ids,
                             .projected_field_names = request_->field_names,
                             .filter = request_->filter,
                             .metadata = {{"engine-name", "duckdb"}, {"query-id", query_id}}};
    };
    const bool all_planned = deletes_ && done_ == manifests();
    if (error && !all_planned)
        scan_.fail(*error, describe);
    else
        scan_.finish(describe);
}

} // namespace iceberg
