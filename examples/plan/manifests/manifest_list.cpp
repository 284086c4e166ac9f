#include "manifests/manifest_list.hpp"

#include "manifests/avro_file.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace plan {
namespace {

namespace list_field {
enum : int {
    manifest_path = 500,
    manifest_length = 501,
    partition_spec_id = 502,
    added_files_count = 504,
    existing_files_count = 505,
    deleted_files_count = 506,
    partitions = 507,
    contains_null = 509,
    lower_bound = 510,
    upper_bound = 511,
    sequence_number = 515,
    content = 517,
    contains_nan = 518,
};
} // namespace list_field

partition_summary read_summary(const avro_value& record, const data_type& type) {
    partition_summary summary;
    summary.contains_null = record.field(list_field::contains_null).to_bool();
    if (const auto flag = record.find(list_field::contains_nan))
        summary.contains_nan = flag->to_bool();
    if (const auto bound = record.find(list_field::lower_bound))
        summary.lower = decode_value(type, bound->to_bytes());
    if (const auto bound = record.find(list_field::upper_bound))
        summary.upper = decode_value(type, bound->to_bytes());
    return summary;
}

manifest_file read_row(const avro_value& row, const table& source) {
    manifest_file manifest;
    manifest.path = row.field(list_field::manifest_path).to_bytes();
    if (const auto content = row.find(list_field::content)) {
        const int kind = content->to_int();
        if (kind != 0 && kind != 1) fail("manifest content {} is not supported", kind);
        manifest.holds_deletes = kind == 1;
    }
    manifest.length = row.field(list_field::manifest_length).to_long();
    manifest.spec_id = row.field(list_field::partition_spec_id).to_int();
    if (const auto number = row.find(list_field::sequence_number))
        manifest.sequence_number = number->to_long();
    const auto added = row.find(list_field::added_files_count);
    const auto existing = row.find(list_field::existing_files_count);
    if (added && existing) manifest.live_files = std::int64_t{added->to_int()} + existing->to_int();
    if (const auto deleted = row.find(list_field::deleted_files_count))
        manifest.deleted_files = deleted->to_int();

    const auto& fields = source.spec_with(manifest.spec_id).fields;
    if (const auto summaries = row.find(list_field::partitions)) {
        if (summaries->size() != fields.size())
            fail("the summaries of {} do not fit its partition spec", manifest.path);
        manifest.partitions.emplace();
        for (std::size_t i = 0; i < fields.size(); ++i)
            manifest.partitions->push_back(read_summary((*summaries)[i], fields[i].type));
    }
    return manifest;
}

/// Nothing records a manifest list's length, so a cut between two blocks shows only as files
/// that the snapshot's summary has and the list has not.
void check_total(const std::vector<manifest_file>& manifests, const snapshot& version,
                 const std::string& key) {
    const auto total = version.summary.find(key);
    if (total == version.summary.end()) return;
    std::int64_t listed = 0;
    for (const manifest_file& manifest : manifests) {
        if (!manifest.live_files) return;
        listed += *manifest.live_files;
    }
    if (parse_integer<std::int64_t>(total->second) > listed)
        fail("the file is cut short: it lists {} files, but the snapshot's {} is {}", listed, key,
             total->second);
}

} // namespace

manifest_list read_manifest_list(const table& source, const snapshot& version) {
    manifest_list list;
    if (!version.manifest_list) {
        for (const std::string& path : version.manifests) list.data.emplace_back().path = path;
        return list;
    }
    const std::filesystem::path file = source.local_path(*version.manifest_list);
    try {
        for_each_avro_record(read_file(file), [&](const avro_value& row) {
            manifest_file manifest = read_row(row, source);
            (manifest.holds_deletes ? list.deletes : list.data).push_back(std::move(manifest));
        });
        check_total(list.data, version, "total-data-files");
        check_total(list.deletes, version, "total-delete-files");
    } catch (const bad_input& error) {
        fail("{}: {}", file.string(), error.what());
    }
    return list;
}

} // namespace plan
