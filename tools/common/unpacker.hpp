#pragma once

#include <memory>
#include <string>
#include <string_view>

struct archive;

namespace common {

/// The bytes of a file or pipe, whether it is plain or packed with gzip, zstd, xz, bzip2 or zip.
/// Throws `std::runtime_error` with the cause, and leaves it to the caller to name the file.
class unpacker {
public:
    /// `-` is standard input.
    static unpacker of_file(const std::string& path);

    /// Borrows `packed`.
    static unpacker of_bytes(std::string_view packed);

    /// What has arrived, waiting only if nothing has. Valid until the next call; empty at the end.
    std::string_view next();

    [[nodiscard]] bool is_compressed() const noexcept;

private:
    struct closer {
        void operator()(archive* reader) const noexcept;
    };

    unpacker();
    int checked(int status) const;

    std::unique_ptr<archive, closer> reader_;
    bool in_entry_ = false;
    bool ended_ = false;
};

} // namespace common
