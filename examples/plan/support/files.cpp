#include "support/files.hpp"

#include "support/error.hpp"

#include <zlib.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <memory>
#include <system_error>

namespace plan {
namespace {

std::string inflate_file(const std::filesystem::path& file) {
    const std::unique_ptr<gzFile_s, int (*)(gzFile)> input{gzopen(file.c_str(), "rb"), gzclose};
    std::string text;
    std::array<char, 1 << 14> chunk{};
    for (int size = 0; (size = gzread(input.get(), chunk.data(), chunk.size())) > 0;)
        text.append(chunk.data(), static_cast<std::size_t>(size));
    int status = Z_ERRNO;
    gzerror(input.get(), &status);
    if (status != Z_OK) fail("the gzip stream is cut short or damaged");
    return text;
}

/// JSON spells other characters as UTF-16 units anyway, so they need only be escaped.
std::string escape_utf16(std::string_view bytes) {
    const std::size_t high = bytes.starts_with("\xFF") ? 1 : 0;
    std::string text;
    for (std::size_t i = 2; i + 1 < bytes.size(); i += 2) {
        const int unit = static_cast<unsigned char>(bytes[i + high]) << 8 |
                         static_cast<unsigned char>(bytes[i + 1 - high]);
        if (unit < 0x80)
            text += static_cast<char>(unit);
        else
            text += fmt::format("\\u{:04x}", unit);
    }
    return text;
}

} // namespace

std::string read_file(const std::filesystem::path& file) {
    std::error_code error;
    const auto size = std::filesystem::file_size(file, error);
    if (error) fail("{}", error.message());
    std::string bytes(size, '\0');
    if (!std::ifstream{file, std::ios::binary}.read(bytes.data(), std::ssize(bytes)))
        fail("{}", std::generic_category().message(errno));
    return bytes;
}

std::string read_text_file(const std::filesystem::path& file) {
    std::string text = read_file(file);
    if (text.starts_with("\x1F\x8B")) text = inflate_file(file);
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) return escape_utf16(text);
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    return text;
}

} // namespace plan
