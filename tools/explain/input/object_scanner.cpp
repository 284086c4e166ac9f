#include "object_scanner.hpp"

namespace explain {

std::size_t object_scanner::scan_line(std::string_view text) noexcept {
    object_scanner now = *this; // a copy stays in registers
    std::size_t at = 0;
    for (; at < text.size() && text[at] != '\n' && !now.closed_; ++at) {
        const char c = text[at];
        if (now.in_string_) {
            now.in_string_ = c != '"' || now.escaped_;
            now.escaped_ = c == '\\' && !now.escaped_;
        } else if (c != ' ' && c != '\t') {
            now.previous_ = c;
            now.in_string_ = c == '"';
            if (c == '{' || c == '[') {
                now.arrays_ = now.arrays_ << 1 | (c == '[' ? 1U : 0U);
                ++now.depth_;
            } else if (c == '}' || c == ']') {
                now.arrays_ >>= 1;
                now.closed_ = --now.depth_ == 0;
            }
        }
    }
    *this = now;
    return at;
}

void object_scanner::end_line() noexcept {
    broken_ = broken_ || in_string_; // no JSON string spans lines
    in_string_ = escaped_ = false;
}

bool object_scanner::may_continue_with(char first) const noexcept {
    if (broken_) return false;
    switch (previous_) {
    case ':':
    case '[': return true;
    case ',': return (arrays_ & 1) != 0 || first == '"' || first == '}';
    case '{': return first == '"' || first == '}';
    default: return first == ',' || first == ':' || first == '}' || first == ']';
    }
}

} // namespace explain
