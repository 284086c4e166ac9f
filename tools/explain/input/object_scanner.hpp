#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace explain {

/// Finds where a JSON object ends, by its brackets and quotes alone, in constant memory.
class object_scanner {
public:
    /// Goes through `text` up to a line break or the object's end; gives how many bytes that was.
    std::size_t scan_line(std::string_view text) noexcept;

    /// Call at each line break.
    void end_line() noexcept;

    [[nodiscard]] bool closed() const noexcept { return closed_; }

    /// Whether a line that begins with `first` could go on with this object.
    [[nodiscard]] bool may_continue_with(char first) const noexcept;

private:
    std::size_t depth_ = 0;
    std::uint64_t arrays_ = 0; // a bit for each open bracket, the innermost lowest
    char previous_ = 0;        // outside strings, and not white space
    bool in_string_ = false;
    bool escaped_ = false;
    bool broken_ = false;
    bool closed_ = false;
};

} // namespace explain
