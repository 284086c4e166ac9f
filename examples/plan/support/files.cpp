#include "support/files.hpp"

#include "common/text_file.hpp"
#include "support/error.hpp"

#include <cerrno>
#include <fstream>
#include <stdexcept>
#include <system_error>

namespace plan {

std::string read_file(const std::filesystem::path& file) {
    std::error_code error;
    const auto size = std::filesystem::file_size(file, error);
    if (error) fail("{}", error.message());
    std::string bytes(size, '\0');
    if (!std::ifstream{file, std::ios::binary}.read(bytes.data(), std::ssize(bytes)))
        fail("{}", std::generic_category().message(errno));
    return bytes;
}

std::string read_text_file(const std::filesystem::path& file) try {
    std::string text;
    for (common::text_file input{file.string()}; input.read_more(text);) continue;
    return text;
} catch (const std::runtime_error& error) {
    fail("{}", error.what());
}

} // namespace plan
