#include "manifests/manifest.hpp"

#include "manifests/avro_file.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace plan {
namespace {

namespace entry_field {
enum : int {
    status = 0,
    data_file = 2,
    sequence_number = 3,
    file_path = 100,
    file_format = 101,
    partition = 102,
    record_count = 103,
    file_size_in_bytes = 104,
    value_counts = 109,
    null_value_counts = 110,
    lower_bounds = 125,
    upper_bounds = 128,
    content = 134,
    equality_ids = 135,
    nan_value_counts = 137,
    referenced_data_file = 143,
    content_size_in_bytes = 145,
};
} // namespace entry_field

constexpr int status_deleted = 2;

/// Calls `store(stats, value)` for each wanted column in a map by column id, which Avro holds as
/// an array of pairs.
template <class Store>
void read_stats_map(const std::optional<avro_value>& map, std::vector<column_stats>& wanted,
                    Store store) {
    if (!map) return;
    std::size_t missing = wanted.size();
    for (std::size_t i = 0, size = map->size(); i < size && missing > 0; ++i) {
        const avro_value pair = (*map)[i];
        const auto stats = std::ranges::find(wanted, pair[0].to_int(), &column_stats::column_id);
        if (stats == wanted.end()) continue;
        store(*stats, pair[1]);
        --missing;
    }
}

void read_stats(const avro_value& record, const table& source, content_file& file) {
    const auto counts = [&](int field, std::optional<std::int64_t> column_stats::* count) {
        read_stats_map(record.find(field), file.stats,
                       [&](auto& stats, auto number) { stats.*count = number.to_long(); });
    };
    const auto bounds = [&](int field, value column_stats::* bound) {
        read_stats_map(record.find(field), file.stats, [&](auto& stats, auto bytes) {
            const data_type type = stats.column_id == deleted_path_column
                                       ? data_type{.id = type_id::string}
                                       : source.column_with(stats.column_id).type;
            stats.*bound = decode_value(type, bytes.to_bytes());
        });
    };
    counts(entry_field::value_counts, &column_stats::values);
    counts(entry_field::nan_value_counts, &column_stats::nans);
    counts(entry_field::null_value_counts, &column_stats::nulls);
    bounds(entry_field::lower_bounds, &column_stats::lower);
    bounds(entry_field::upper_bounds, &column_stats::upper);
}

void read_position_deletes(const avro_value& record, content_file& file) {
    const column_stats& paths = file.stats_of(deleted_path_column);
    if (const auto path = record.find(entry_field::referenced_data_file))
        file.referenced_data_file = path->to_bytes();
    else if (!is_null(paths.lower) && paths.lower == paths.upper)
        file.referenced_data_file = std::get<std::string>(paths.lower);
    const std::string_view format = record.field(entry_field::file_format).to_bytes();
    file.is_deletion_vector = format == "PUFFIN" || format == "puffin";
    if (!file.is_deletion_vector) return;
    if (file.referenced_data_file.empty())
        fail("the deletion vector in {} names no data file", file.path);
    if (const auto size = record.find(entry_field::content_size_in_bytes))
        file.vector_size = size->to_long();
}

/// A file that was cut between two blocks is still valid Avro. Its length alone does not show
/// that, since some writers record a stale one: where there are counts, they decide.
void check_whole(const manifest_file& manifest, std::int64_t length, std::int64_t live,
                 std::int64_t deleted) {
    const bool counts_agree = manifest.live_files == live && deleted >= manifest.deleted_files;
    if (manifest.length > length && !counts_agree)
        fail("the file is cut short: it has {} of the {} bytes that the manifest list records",
             length, *manifest.length);
    if (manifest.live_files && manifest.live_files != live)
        fail("it has {} live entries, but the manifest list records {}", live,
             *manifest.live_files);
}

content_file read_entry(const avro_value& entry, const table& source, const manifest_file& manifest,
                        const std::set<int>& columns) {
    const avro_value record = entry.field(entry_field::data_file);
    content_file file;
    if (const auto content = record.find(entry_field::content)) {
        const int kind = content->to_int();
        if (kind < 0 || kind > 2) fail("file content {} is not supported", kind);
        file.content = static_cast<file_content>(kind);
    }
    if (manifest.holds_deletes == (file.content == file_content::data))
        fail("it mixes data files and delete files, or is listed as the wrong kind");
    file.path = record.field(entry_field::file_path).to_bytes();
    file.spec_id = manifest.spec_id;
    file.records = record.field(entry_field::record_count).to_long();
    file.size_in_bytes = record.field(entry_field::file_size_in_bytes).to_long();
    const auto sequence_number = entry.find(entry_field::sequence_number);
    file.sequence_number = sequence_number ? sequence_number->to_long() : manifest.sequence_number;

    const auto& fields = source.spec_with(manifest.spec_id).fields;
    file.partition.reserve(fields.size());
    for (std::size_t i = 0; i < fields.size(); ++i)
        file.partition.push_back(record.field(entry_field::partition)[i].to_value(fields[i].type));

    const auto want = [&](int id) { file.stats.emplace_back().column_id = id; };
    for (const int id : columns) want(id);
    if (file.content == file_content::position_deletes) want(deleted_path_column);
    if (file.content == file_content::equality_deletes) {
        const avro_value ids = record.field(entry_field::equality_ids);
        for (std::size_t i = 0; i < ids.size(); ++i)
            want(file.equality_ids.emplace_back(ids[i].to_int()));
    }
    if (!file.stats.empty()) read_stats(record, source, file);
    if (file.content == file_content::position_deletes) read_position_deletes(record, file);
    return file;
}

} // namespace

std::vector<content_file> read_manifest(const table& source, const manifest_file& manifest,
                                        const std::set<int>& columns) {
    const std::filesystem::path path = source.local_path(manifest.path);
    try {
        const std::string bytes = read_file(path);
        std::vector<content_file> files;
        std::int64_t deleted = 0;
        for_each_avro_record(bytes, [&](const avro_value& entry) {
            if (entry.field(entry_field::status).to_int() == status_deleted)
                ++deleted;
            else
                files.push_back(read_entry(entry, source, manifest, columns));
        });
        check_whole(manifest, std::ssize(bytes), std::ssize(files), deleted);
        return files;
    } catch (const bad_input& error) {
        fail("{}: {}", path.string(), error.what());
    }
}

} // namespace plan
