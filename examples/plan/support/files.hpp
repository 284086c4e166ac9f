#pragma once

#include <filesystem>
#include <string>

namespace plan {

/// The bytes of a file. Errors leave it to the caller to name the file.
std::string read_file(const std::filesystem::path& file);

/// The text of a JSON or ASCII file as UTF-8, whether it was saved so, with a byte order mark, as
/// UTF-16 with one, or compressed with gzip.
std::string read_text_file(const std::filesystem::path& file);

} // namespace plan
