#pragma once

#include "text_window.hpp"

#include <icemetrics/json.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace explain {

using line_number = std::uint64_t;

/// Finds the reports in a file of JSON Lines, documents, arrays or log lines, holding one at a
/// time. After a bad record it finds the next good one, even where the bad one was cut short.
class record_reader {
public:
    struct listener {
        std::function<void(line_number, icemetrics::parsed_report&, std::string_view json)> report;
        std::function<void(line_number, std::string_view cause)> problem;
    };

    record_reader(const std::string& path, listener heard) : in_(path), heard_(std::move(heard)) {}

    void read_all();

private:
    /// What has been seen on the current line, outside records.
    struct line_so_far {
        std::size_t indent = 0;
        bool blank = true;
        std::int64_t brackets = 0; ///< Opened less closed; a log's `[INFO]` opens no array.
        std::string text{};        ///< Its beginning, if there is more than punctuation.
    };

    /// How far an object reaches. Its text is what the window has marked.
    struct extent {
        bool closed = false;
        bool too_large = false;
        /// The first later line that could begin another record, if this one was cut short.
        std::optional<std::size_t> next_start{};
    };

    void take_between_records(char c);
    bool at_record();
    void read_record();
    extent scan_object();
    void recover(line_number first_line, const extent& reach, icemetrics::error failure);
    void resume_at(line_number first_line, std::size_t offset);
    void settle_line();
    void finish();

    text_window in_;
    listener heard_;
    line_number line_ = 1;
    line_so_far current_;

    std::int64_t open_arrays_ = 0;
    line_number array_line_ = 0;
    /// Lines indented by more than this are the rest of a record that has been named as bad.
    std::optional<std::size_t> debris_indent_;

    // In a log, text without a report is normal. In a file of bare JSON it is a bad record.
    bool is_log_ = false;
    bool any_report_ = false;
    std::vector<line_number> first_stray_lines_;
    std::uint64_t stray_lines_ = 0;

    // Going back over a bad record is allowed only while it keeps the work linear.
    std::uint64_t bytes_scanned_ = 0;
    std::uint64_t bytes_rewound_ = 0;
};

} // namespace explain
