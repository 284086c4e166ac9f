#pragma once

#include <filesystem>
#include <string>

namespace plan {

/// The bytes of a file. Errors leave it to the caller to name the file.
std::string read_file(const std::filesystem::path& file);

/// The text of a file as UTF-8, however it is compressed or encoded.
std::string read_text_file(const std::filesystem::path& file);

} // namespace plan
