#pragma once

#include <filesystem>

namespace plan {

/// The table's current metadata file: `path`, unless that is the table's folder. With no catalog
/// to ask, it is then the one that version-hint.text leads to, or else the one with the highest
/// version, provided that all belong to one table.
std::filesystem::path find_metadata_file(const std::filesystem::path& path);

/// `path`, or for a metadata file the folder that it is in, without a last step `metadata`.
std::filesystem::path table_folder_of(const std::filesystem::path& path);

} // namespace plan
