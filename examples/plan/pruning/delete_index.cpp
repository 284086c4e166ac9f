#include "pruning/delete_index.hpp"

#include "support/error.hpp"

#include <algorithm>

namespace plan {
namespace {

/// A position delete can name rows of its own commit; an equality delete only older ones.
std::int64_t newest_affected(const content_file& deletes) {
    return deletes.sequence_number - (deletes.content == file_content::equality_deletes ? 1 : 0);
}

bool keys_might_meet(const column& key, const column_stats& a, const column_stats& b) {
    if (key.type.is_nested()) return true;
    if (!key.required) {
        if (a.nulls != 0 && b.nulls != 0) return true; // a null deletes a null
        if (a.only_nulls() && b.nulls == 0) return false;
        if (b.only_nulls() && a.nulls == 0) return false;
    }
    if (is_null(a.lower) || is_null(a.upper) || is_null(b.lower) || is_null(b.upper)) return true;
    return a.lower <= b.upper && b.lower <= a.upper;
}

} // namespace

delete_index::delete_index(const table& source, std::vector<std::vector<content_file>> manifests)
    : table_{&source} {
    for (auto& files : manifests)
        for (content_file& file : files) add(std::move(file));
    for (auto& [path, files] : by_data_file_) std::ranges::sort(files, {}, newest_affected);
    std::ranges::sort(global_, {}, newest_affected);
    for (auto& [spec_id, partitions] : by_spec_and_partition_)
        for (auto& [partition, files] : partitions) std::ranges::sort(files, {}, newest_affected);
}

void delete_index::add(content_file file) {
    columns_.insert(file.equality_ids.begin(), file.equality_ids.end());
    const std::string data_file = file.referenced_data_file;
    if (file.is_deletion_vector) {
        if (!vectors_.emplace(data_file, std::move(file)).second)
            fail("the data file {} has more than one deletion vector", data_file);
        return;
    }
    const bool global = file.content == file_content::equality_deletes &&
                        table_->spec_with(file.spec_id).is_unpartitioned();
    group& home = !data_file.empty() ? by_data_file_[data_file]
                  : global           ? global_
                                     : by_spec_and_partition_[file.spec_id][file.partition];
    home.push_back(std::move(file));
}

void delete_index::find(const content_file& data, std::vector<const content_file*>& found) const {
    found.clear();
    // A deletion vector holds all of its data file's earlier position deletes, and so replaces
    // them.
    const auto vector = vectors_.find(data.path);
    const bool has_vector =
        vector != vectors_.end() && newest_affected(vector->second) >= data.sequence_number;
    if (has_vector) found.push_back(&vector->second);

    const auto search = [&](const group& files) {
        auto next = std::ranges::lower_bound(files, data.sequence_number, {}, newest_affected);
        for (; next != files.end(); ++next)
            if ((!has_vector || next->content != file_content::position_deletes) &&
                might_apply(*next, data))
                found.push_back(&*next);
    };
    search(global_);
    if (const auto own = by_data_file_.find(data.path); own != by_data_file_.end())
        search(own->second);
    const auto spec = by_spec_and_partition_.find(data.spec_id);
    if (spec == by_spec_and_partition_.end()) return;
    const auto partition = spec->second.find(data.partition);
    if (partition != spec->second.end()) search(partition->second);
}

bool delete_index::might_apply(const content_file& deletes, const content_file& data) const {
    return std::ranges::all_of(deletes.equality_ids, [&](int id) {
        return keys_might_meet(table_->column_with(id), deletes.stats_of(id), data.stats_of(id));
    });
}

} // namespace plan
