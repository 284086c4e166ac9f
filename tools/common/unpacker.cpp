#include "unpacker.hpp"

#include <archive.h>

#include <cerrno>
#include <cstring>
#include <new>
#include <stdexcept>

namespace common {

void unpacker::closer::operator()(archive* reader) const noexcept {
    archive_read_free(reader);
}

// Not every filter: some read far ahead before they decline, which would hold up a live log.
unpacker::unpacker() : reader_(archive_read_new()) {
    if (!reader_) throw std::bad_alloc{};
    for (const auto support : {archive_read_support_filter_gzip, archive_read_support_filter_zstd,
                               archive_read_support_filter_xz, archive_read_support_filter_bzip2,
                               archive_read_support_format_zip_streamable,
                               archive_read_support_format_empty, archive_read_support_format_raw})
        support(reader_.get());
}

unpacker unpacker::of_file(const std::string& path) {
    unpacker file;
    file.checked(
        archive_read_open_filename(file.reader_.get(), path == "-" ? "" : path.c_str(), 1 << 16));
    return file;
}

unpacker unpacker::of_bytes(std::string_view packed) {
    unpacker bytes;
    bytes.checked(archive_read_open_memory(bytes.reader_.get(), packed.data(), packed.size()));
    return bytes;
}

std::string_view unpacker::next() {
    while (!ended_) {
        if (!in_entry_) {
            archive_entry* entry = nullptr;
            in_entry_ = checked(archive_read_next_header(reader_.get(), &entry)) != ARCHIVE_EOF;
            ended_ = !in_entry_;
            continue;
        }
        const void* block = nullptr;
        std::size_t size = 0;
        la_int64_t offset = 0;
        in_entry_ =
            checked(archive_read_data_block(reader_.get(), &block, &size, &offset)) != ARCHIVE_EOF;
        if (in_entry_ && size > 0) return {static_cast<const char*>(block), size};
    }
    return {};
}

bool unpacker::is_compressed() const noexcept {
    return archive_filter_code(reader_.get(), 0) != ARCHIVE_FILTER_NONE;
}

int unpacker::checked(int status) const {
    if (status >= ARCHIVE_OK) return status;
    const int cause = archive_errno(reader_.get());
    if (cause > 0 && cause != EILSEQ) throw std::runtime_error{std::strerror(cause)};
    const char* detail = archive_error_string(reader_.get());
    throw std::runtime_error{std::string{"the compressed data is cut short or damaged"} +
                             (detail ? ": " : "") + (detail ? detail : "")};
}

} // namespace common
