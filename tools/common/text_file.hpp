#pragma once

#include <memory>
#include <string>

namespace common {

/// A file or pipe as UTF-8 with `\n` line ends, whether it is saved so, compressed, in UTF-16 or
/// UTF-32, or with CRLF or CR. What is no character comes out as bytes that are not UTF-8 either.
/// Throws as `unpacker` does.
class text_file {
public:
    /// `-` is standard input.
    explicit text_file(const std::string& path);
    ~text_file();

    /// Appends what has arrived, waiting only if nothing has. False at the end.
    bool read_more(std::string& out);

private:
    class decoder;

    std::unique_ptr<decoder> decoder_;
    bool after_carriage_return_ = false;
};

} // namespace common
