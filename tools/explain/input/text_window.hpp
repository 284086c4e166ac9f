#pragma once

#include "common/text_file.hpp"

#include <cstddef>
#include <cstdio>
#include <optional>
#include <string>
#include <string_view>

namespace explain {

/// A position in a file. What lies behind it is forgotten, except from a mark on.
/// Views are valid until the next `ahead`.
class text_window {
public:
    explicit text_window(const std::string& path) : file_(path) {}

    /// What has been read beyond the position: at least `wanted` bytes, unless the file ends.
    std::string_view ahead(std::size_t wanted = 1) {
        while (text_.size() - at_ < wanted && refill()) continue;
        return std::string_view{text_}.substr(at_);
    }

    void advance(std::size_t bytes) noexcept { at_ += bytes; }

    void set_mark() noexcept { mark_ = at_; }
    void drop_mark() noexcept { mark_.reset(); }

    /// From the mark to the position; empty without a mark.
    [[nodiscard]] std::string_view marked() const noexcept {
        return mark_ ? std::string_view{text_}.substr(*mark_, at_ - *mark_) : std::string_view{};
    }

    void go_back_to(std::size_t offset_from_mark) noexcept { at_ = *mark_ + offset_from_mark; }

private:
    bool refill() {
        const std::size_t forgotten = mark_.value_or(at_);
        text_.erase(0, forgotten);
        at_ -= forgotten;
        if (mark_) mark_ = 0;
        std::fflush(stdout);
        return file_.read_more(text_);
    }

    common::text_file file_;
    std::string text_;
    std::size_t at_ = 0;
    std::optional<std::size_t> mark_;
};

} // namespace explain
