#include "text_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <utility>

namespace explain {
namespace {

using namespace std::string_view_literals;

/// A surrogate or a value beyond Unicode gives a byte that no UTF-8 has, so that the record is
/// refused and not misread.
void append_utf8(std::string& out, char32_t point) {
    if (point < 0x80) return out.push_back(static_cast<char>(point));
    if (point > 0x10FFFF || (point >= 0xD800 && point <= 0xDFFF)) return out.push_back('\xFF');
    const int following = point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
    out += static_cast<char>((0xFF80U >> following) | point >> (6 * following));
    for (int left = following - 1; left >= 0; --left)
        out += static_cast<char>(0x80 | (point >> (6 * left) & 0x3F));
}

} // namespace

text_file::text_file(const std::string& path) {
#ifdef _WIN32
    _setmode(fileno(stdin), _O_BINARY);
#endif
    if (path == "-") return;
    opened_.reset(std::fopen(path.c_str(), "rb"));
    if (!opened_) throw std::runtime_error{std::strerror(errno)};
}

bool text_file::read_more(std::string& out) {
    const std::size_t before = out.size();
    while (out.size() == before && !ended_) {
        ended_ = !read_bytes();
        if (!encoding_ && undecoded_.size() < 4 && !ended_) continue;
        if (!encoding_) encoding_ = encoding_of(undecoded_);
        if (encoding_->unit_size > 1) decode_wide(out);
        if (encoding_->unit_size == 1)
            out += undecoded_;
        else if (ended_ && !undecoded_.empty())
            append_utf8(out, 0xD800); // half a character
        if (encoding_->unit_size == 1 || ended_) undecoded_.clear();
        unify_line_ends(out, before);
    }
    return out.size() > before;
}

/// By the byte order mark or, without one, by the zeros in the first character, which is ASCII.
text_file::encoding text_file::encoding_of(std::string_view start) {
    for (const auto magic : {"\x1F\x8B"sv, "\x28\xB5\x2F\xFD"sv, "PK\x03\x04"sv, "\xFD\x37zX"sv})
        if (start.starts_with(magic)) throw std::runtime_error{"is compressed; unpack it first"};
    if (start.size() < 4 || start.starts_with("\0\0\0\0"sv)) return {};
    if (start.starts_with("\0\0"sv)) return {4, true};
    if (start.substr(2, 2) == "\0\0"sv && (start[1] == 0 || start.starts_with("\xFF\xFE")))
        return {4, false};
    if (start[0] == 0 || start.starts_with("\xFE\xFF")) return {2, true};
    if (start[1] == 0 || start.starts_with("\xFF\xFE")) return {2, false};
    return {};
}

// Not fread, which would keep a live log's reports waiting until its buffer was full.
bool text_file::read_bytes() {
    std::fflush(stdout);
    std::array<char, 65536> bytes;
    for (;;) {
        const auto count =
            read(fileno(opened_ ? opened_.get() : stdin), bytes.data(), bytes.size());
        if (count < 0 && errno == EINTR) continue;
        if (count < 0) throw std::runtime_error{std::strerror(errno)};
        undecoded_.append(bytes.data(), static_cast<std::size_t>(count));
        return count > 0;
    }
}

void text_file::decode_wide(std::string& out) {
    const std::size_t size = encoding_->unit_size;
    const auto unit_at = [&](std::size_t at) {
        char32_t unit = 0;
        for (std::size_t i = 0; i < size; ++i)
            unit = unit << 8 | static_cast<unsigned char>(
                                   undecoded_[at + (encoding_->big_endian ? i : size - 1 - i)]);
        return unit;
    };
    std::size_t at = 0;
    for (; at + size <= undecoded_.size(); at += size) {
        char32_t point = unit_at(at);
        if (size == 2 && point >> 10 == 0xD800 >> 10) {
            if (at + 2 * size > undecoded_.size()) break; // its other half is still to come
            if (const char32_t low = unit_at(at + size); low >> 10 == 0xDC00 >> 10) {
                point = 0x10000 + ((point & 0x3FF) << 10 | (low & 0x3FF));
                at += size;
            }
        }
        append_utf8(out, point);
    }
    undecoded_.erase(0, at);
}

void text_file::unify_line_ends(std::string& text, std::size_t from) {
    if (!after_carriage_return_ && text.find('\r', from) == std::string::npos) return;
    std::size_t kept = from;
    for (const char c : std::string_view{text}.substr(from)) {
        const bool ends_crlf = std::exchange(after_carriage_return_, c == '\r') && c == '\n';
        if (!ends_crlf) text[kept++] = c == '\r' ? '\n' : c;
    }
    text.resize(kept);
}

} // namespace explain
