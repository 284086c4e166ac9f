#pragma once

#include <filesystem>

namespace plan {

/// The table's current metadata file. With no catalog to ask, that is the one that
/// version-hint.text leads to, or else the one with the highest version.
std::filesystem::path find_metadata_file(const std::filesystem::path& table_directory);

} // namespace plan
