#include "record_reader.hpp"

#include "object_scanner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace explain {
namespace {

constexpr icemetrics::read_limits limits;
constexpr std::size_t remembered_text = 1024;
constexpr std::size_t remembered_lines = 100;
constexpr std::string_view type_key = R"("report-type")";

bool has(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

/// Whatever its quotes have become, and however early it was cut.
bool looks_like_a_report(std::string_view text) {
    for (const std::string_view key : {"report-type", "table-name", "total-duration"})
        for (const std::string_view quote : {"\"", "\\\"", "'"})
            if (has(text, std::string{key}.append(quote))) return true;
    text = text.substr(0, text.find('\n'));
    return text.starts_with("{\"r") && type_key.starts_with(text.substr(1));
}

/// A comment, or the fence of a Markdown code block.
bool is_a_remark(std::string_view text) {
    return text.starts_with('#') || text.starts_with("//") || text.starts_with("```");
}

/// With a level, or a time of day.
bool looks_like_a_log_line(std::string_view text) {
    for (const std::string_view level : {"TRACE", "DEBUG", "INFO", "WARN", "ERROR"})
        if (has(text, level)) return true;
    const auto fits = [](char c, char shape) {
        return shape == ':' ? c == ':' : c >= '0' && c <= '9';
    };
    return !std::ranges::search(text, std::string_view{"00:00:00"}, fits).empty();
}

/// Where a report begins within a larger text.
std::optional<std::size_t> inner_report(std::string_view text) {
    for (auto key = text.find(type_key, 1); key != std::string_view::npos;
         key = text.find(type_key, key + 1)) {
        const std::size_t brace = text.find_last_not_of(" \t\n", key - 1);
        if (brace > 0 && text[brace] == '{') return brace;
    }
    return std::nullopt;
}

} // namespace

void record_reader::read_all() {
    while (!in_.ahead().empty()) {
        const char c = in_.ahead()[0];
        if (c == '\xEF' && in_.ahead(3).starts_with("\xEF\xBB\xBF")) {
            in_.advance(3); // a byte order mark, also where files were joined
        } else if (c == '{' && at_record()) {
            read_record();
        } else {
            take_between_records(c);
            in_.advance(1);
        }
    }
    finish();
}

void record_reader::take_between_records(char c) {
    if (c == '\n') {
        settle_line();
        current_ = {};
        ++line_;
        return;
    }
    const bool space = c == ' ' || c == '\t' || c == '\x1E' || c == '\x1A'; // separator, DOS's end
    if (current_.blank && space) ++current_.indent;
    if (current_.blank && !space && c != '}' && c != ']' && current_.indent <= debris_indent_)
        debris_indent_.reset();
    current_.blank = current_.blank && space;

    if (current_.text.empty() && (c == '[' || c == ']'))
        current_.brackets += c == '[' ? 1 : -1;
    else if (current_.text.empty() ? !space && c != ',' : current_.text.size() < remembered_text)
        current_.text += c;

    if (c == '[' && current_.text.empty() &&
        open_arrays_ + current_.brackets == limits.max_depth + 1)
        heard_.problem(line_,
                       fmt::format("exceeds the nesting limit of {} levels", limits.max_depth));
}

/// After other text, only a brace with a member's name behind it is worth a try.
bool record_reader::at_record() {
    if (current_.text.empty()) return true;
    for (std::size_t at = 1; at < remembered_text && in_.ahead(at + 1).size() > at; ++at)
        if (const char c = in_.ahead()[at]; c != ' ' && c != '\t' && c != '\n') return c == '"';
    return false;
}

void record_reader::read_record() {
    if (current_.blank && current_.indent <= debris_indent_) debris_indent_.reset();
    current_.blank = false;
    if (current_.text.empty() || open_arrays_ > 0) settle_line();

    const line_number first_line = line_;
    in_.set_mark();
    const extent reach = scan_object();
    if (reach.too_large) {
        heard_.problem(first_line,
                       fmt::format("exceeds the size limit of {} bytes", limits.max_bytes));
        debris_indent_ = current_.indent;
    } else if (auto report = icemetrics::parse_report(in_.marked(), limits)) {
        if (current_.text.ends_with('}') && has(current_.text, "\":")) settle_line(); // a torn line
        is_log_ = is_log_ || (!current_.text.empty() && !debris_indent_);
        current_.text.clear();
        any_report_ = true;
        heard_.report(first_line, *report, in_.marked());
    } else {
        recover(first_line, reach, report.error());
    }
    in_.drop_mark();
}

record_reader::extent record_reader::scan_object() {
    object_scanner object;
    extent reach;
    std::size_t gap = 0; // a line break and the indent after it, while nothing else has followed
    const auto note_next_start = [&] {
        if (!reach.next_start && !reach.too_large) reach.next_start = in_.marked().size() - gap;
    };
    while (!object.closed() && !in_.ahead().empty()) {
        const char c = in_.ahead()[0];
        std::size_t taken = 1;
        if (c == '\n') {
            object.end_line();
            gap = 1;
            ++line_;
        } else if (gap > 0 && (c == ' ' || c == '\t')) {
            ++gap;
        } else {
            if (gap > 0 && gap - 1 <= current_.indent && c != '"') {
                if (!object.may_continue_with(c)) break;
                if (c != '}' && c != ']' && c != ',') note_next_start();
            }
            gap = 0;
            taken = object.scan_line(in_.ahead());
        }
        in_.advance(taken);
        bytes_scanned_ += taken;
        if (in_.marked().size() <= limits.max_bytes) continue;
        if (reach.next_start) return reach; // more likely many records than one
        reach.too_large = true;
        in_.drop_mark();
    }
    reach.closed = object.closed();
    if (gap > 0) note_next_start();
    return reach;
}

void record_reader::recover(line_number first_line, const extent& reach,
                            icemetrics::error failure) {
    const std::string_view text = in_.marked();
    const std::string_view own = text.substr(0, reach.next_start.value_or(text.size()));
    const std::optional<std::size_t> inner = inner_report(own);
    const std::string_view head = own.substr(0, inner.value_or(own.size()));

    // A log may hold other JSON, and any file may wrap its reports in an object.
    const bool wraps = inner && reach.closed && !reach.next_start;
    const bool may_be_other_json = wraps || is_log_ || debris_indent_ || !current_.text.empty();
    if (may_be_other_json && !looks_like_a_report(head)) {
        is_log_ = is_log_ || wraps;
    } else {
        if (!reach.closed) failure = icemetrics::parse_report(own, limits).error();
        if (failure.where.starts_with("line ") || failure.where.starts_with("column "))
            failure.where += " of the record";
        heard_.problem(first_line, failure.message());
        debris_indent_ = current_.indent;
        current_.text.clear();
    }
    if (inner || reach.next_start) resume_at(first_line, head.size());
}

void record_reader::resume_at(line_number first_line, std::size_t offset) {
    const std::string_view text = in_.marked();
    const std::size_t back = text.size() - offset;
    const std::uint64_t allowance = 8 * (bytes_scanned_ - std::min(bytes_rewound_, bytes_scanned_));
    if (back > remembered_text && bytes_rewound_ + back > allowance)
        return heard_.problem(first_line, fmt::format("gave up on all as far as line {}", line_));
    bytes_rewound_ += back;
    line_ = first_line + static_cast<line_number>(std::ranges::count(text.substr(0, offset), '\n'));
    in_.go_back_to(offset);
}

/// Accounts for what the line has held outside records.
void record_reader::settle_line() {
    const std::string text = std::exchange(current_.text, {});
    std::int64_t brackets = std::exchange(current_.brackets, 0);
    if (!text.empty()) brackets = open_arrays_ > 0 && text.ends_with(']') ? -1 : 0;
    const bool debris = debris_indent_ && current_.indent > *debris_indent_;
    if (open_arrays_ == 0) array_line_ = line_;
    if (!debris && !is_log_) open_arrays_ = std::max<std::int64_t>(open_arrays_ + brackets, 0);

    if (text.empty() || debris_indent_ || is_a_remark(text)) return;
    if (looks_like_a_report(text)) {
        heard_.problem(line_, "a report that is quoted, escaped or without its beginning");
    } else if (looks_like_a_log_line(text)) {
        is_log_ = true;
    } else if (++stray_lines_ <= remembered_lines) {
        first_stray_lines_.push_back(line_);
    }
}

void record_reader::finish() {
    settle_line();
    if (is_log_) return;
    if (open_arrays_ > 0) heard_.problem(array_line_, "the array is never closed");
    if (!any_report_) return;
    for (const line_number line : first_stray_lines_) heard_.problem(line, "not a report");
    if (stray_lines_ > remembered_lines)
        heard_.problem(first_stray_lines_.back(),
                       fmt::format("nor are {} later lines", stray_lines_ - remembered_lines));
}

} // namespace explain
