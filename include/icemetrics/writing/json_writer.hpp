#pragma once

#include <icemetrics/support/utf8.hpp>

#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace icemetrics::detail {

/// The most characters that an `int64_t` takes.
inline constexpr std::size_t integer_width = 20;

inline char* put_integer(char* at, std::int64_t value) noexcept {
    return std::to_chars(at, at + integer_width, value).ptr;
}

inline char* put_text(char* at, std::string_view text) noexcept {
    std::memcpy(at, text.data(), text.size());
    return at + text.size();
}

/// Writes JSON tokens, spelled as Java's Jackson spells them, into a chunk on the stack, and hands
/// each full chunk to a sink. A usual report is one chunk, so the sink grows or copies once.
class json_writer {
public:
    using sink = void (*)(void* target, std::string_view chunk);
    static constexpr std::size_t chunk_size = 4096;

    json_writer(sink to, void* target) noexcept : sink_(to), target_(target) {}
    json_writer(const json_writer&) = delete;
    json_writer& operator=(const json_writer&) = delete;
    ~json_writer() = default;

    /// Room for `size` characters, at most `chunk_size`; `advance_to` says where they ended.
    [[nodiscard]] char* reserve(std::size_t size) {
        if (size > chunk_size - used_) [[unlikely]]
            flush();
        return chunk_.data() + used_;
    }

    void advance_to(const char* end) noexcept {
        used_ = static_cast<std::size_t>(end - chunk_.data());
    }

    /// Must be called last.
    [[gnu::noinline]] void flush() {
        sink_(target_, {chunk_.data(), used_});
        used_ = 0;
    }

    /// A short piece of JSON that needs no escaping.
    void raw(std::string_view json) { advance_to(put_text(reserve(json.size()), json)); }

    void integer(std::int64_t value) { advance_to(put_integer(reserve(integer_width), value)); }

    /// In the shortest digits that read back exactly, laid out as by Java's `Double.toString`.
    /// JSON has no NaN or infinity, so those become strings, as in Java.
    void floating(double value) {
        if (std::isnan(value)) return raw(R"("NaN")");
        if (std::isinf(value)) return raw(value > 0 ? R"("Infinity")" : R"("-Infinity")");

        const bool fixed = value == 0 || (std::fabs(value) >= 1e-3 && std::fabs(value) < 1e7);
        std::array<char, 32> text{};
        std::to_chars(text.data(), &text.back(), value,
                      fixed ? std::chars_format::fixed : std::chars_format::scientific);
        const std::string_view whole{text.data()};
        const std::string_view digits = whole.substr(0, whole.find('e'));
        raw(digits);
        if (digits.find('.') == std::string_view::npos) raw(".0");
        if (fixed) return;
        const std::string_view exponent = whole.substr(digits.size() + 1); // "+21", "-07"
        raw(exponent[0] == '-' ? "E-" : "E");
        raw(exponent.substr(exponent[1] == '0' ? 2 : 1));
    }

    /// Any bytes: what is not UTF-8 becomes U+FFFD.
    void string(std::string_view text) {
        raw("\"");
        while (!text.empty()) {
            text.remove_prefix(copy_plain(text));
            if (!text.empty()) text.remove_prefix(put_character(text));
        }
        raw("\"");
    }

private:
    static constexpr bool is_plain(char c) noexcept {
        return static_cast<unsigned char>(c) - 0x20U < 0x60U && c != '"' && c != '\\';
    }

    /// Copies the leading ASCII that needs no escape, as far as one chunk goes.
    std::size_t copy_plain(std::string_view text) {
        const std::size_t most = text.size() < chunk_size ? text.size() : chunk_size;
        char* const to = reserve(most < 64 ? most : 64);
        const std::size_t limit = most < chunk_size - used_ ? most : chunk_size - used_;
        std::size_t count = 0;
        for (; count < limit && is_plain(text[count]); ++count) to[count] = text[count];
        advance_to(to + count);
        return count;
    }

    /// Writes the first character, whatever it is, and gives its length in `text`.
    [[gnu::noinline]] std::size_t put_character(std::string_view text) {
        const auto [point, length, valid] = first_character(text);
        constexpr std::string_view short_escaped = "\"\\\b\f\n\r\t";
        if (const std::size_t at = short_escaped.find(text[0]); at != std::string_view::npos) {
            raw("\\");
            raw(std::string_view{"\"\\bfnrt"}.substr(at, 1));
        } else if (point < 0x20) {
            raw(point < 0x10 ? "\\u000" : "\\u001");
            raw(std::string_view{"0123456789ABCDEF"}.substr(point & 0xF, 1));
        } else {
            raw(valid ? text.substr(0, length) : replacement_character);
        }
        return length;
    }

    sink sink_;
    void* target_;
    std::size_t used_ = 0;
    std::array<char, chunk_size> chunk_;
};

/// Writes `[a,b,c]`, calling `write` for each item.
void write_array(json_writer& out, const auto& items, auto write) {
    out.raw("[");
    bool first = true;
    for (const auto& item : items) {
        if (!first) out.raw(",");
        first = false;
        write(item);
    }
    out.raw("]");
}

} // namespace icemetrics::detail
