#pragma once

#include <cstddef>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace explain {

/// A file or pipe as UTF-8 with `\n` line ends, whether it is saved so, in UTF-16 or UTF-32, or
/// with CRLF or CR. Throws `std::runtime_error` if it cannot be read.
class text_file {
public:
    /// `-` is standard input.
    explicit text_file(const std::string& path);

    /// Appends what has arrived, waiting only if nothing has. False at the end.
    bool read_more(std::string& out);

private:
    struct encoding {
        std::size_t unit_size = 1;
        bool big_endian = false;
    };

    struct closer {
        void operator()(std::FILE* file) const noexcept { std::fclose(file); }
    };

    static encoding encoding_of(std::string_view start);
    bool read_bytes();
    void decode_wide(std::string& out);
    void unify_line_ends(std::string& text, std::size_t from);

    std::unique_ptr<std::FILE, closer> opened_;
    std::string undecoded_;
    std::optional<encoding> encoding_;
    bool after_carriage_return_ = false;
    bool ended_ = false;
};

} // namespace explain
