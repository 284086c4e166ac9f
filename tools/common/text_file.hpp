#pragma once

#include "unpacker.hpp"

#include <memory>
#include <string>
#include <string_view>

namespace common {

/// A file or pipe as UTF-8 with `\n` line ends, whether it is saved so, compressed, in UTF-16 or
/// UTF-32, or with CRLF or CR. What is no character comes out as bytes that are not UTF-8 either.
/// Throws as `unpacker` does.
class text_file {
public:
    /// `-` is standard input. Of a zip or tar file it reads the first member.
    explicit text_file(const std::string& path);

    /// Reads the member that `bytes` stands at, and borrows it.
    explicit text_file(unpacker& bytes);

    ~text_file();

    /// Appends what has arrived, waiting only if nothing has. False at the end.
    bool read_more(std::string& out);

private:
    class decoder;

    std::unique_ptr<unpacker> own_bytes_;
    std::unique_ptr<decoder> decoder_;
    bool after_carriage_return_ = false;
};

[[nodiscard]] bool is_utf8(std::string_view text) noexcept;

} // namespace common
