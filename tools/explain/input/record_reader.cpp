#include "record_reader.hpp"

#include "explain/java/report_text.hpp"
#include "report_signs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace explain {
namespace {

constexpr std::size_t remembered_lines = 100;
constexpr std::size_t telling_start = 32; // shows which form a brace opens

} // namespace

void record_reader::read_all() {
    for (std::string_view text; !(text = in_.ahead()).empty();) {
        is_log_ = is_log_ || in_.was_wrapped();
        if (text[0] == '{') {
            take_brace();
        } else if (text[0] == '\n') {
            end_line();
        } else if (!prefix_.empty()) {
            const auto stop =
                std::ranges::find_if(text, [](char c) { return c == '{' || c == '\n'; });
            prefix_.append({text.begin(), stop});
            in_.advance(static_cast<std::size_t>(stop - text.begin()));
        } else if (text[0] == '\xEF' && in_.ahead(3).starts_with("\xEF\xBB\xBF")) {
            in_.advance(3); // a byte order mark, where files were joined
        } else {
            take_punctuation(in_.ahead()[0]);
        }
    }
    finish();
}

/// What may stand between the records of an array; anything else begins the prefix.
void record_reader::take_punctuation(char c) {
    in_.advance(1);
    const bool space = c == ' ' || c == '\t' || c == '\x1E' || c == '\x1A'; // separator, DOS's end
    if (current_.blank && space) ++current_.indent;
    if (current_.blank && !space && c != '}' && c != ']' && current_.indent <= debris_indent_)
        debris_indent_.reset();
    current_.blank = current_.blank && space;

    if (c == '[' || c == ']')
        current_.brackets += c == '[' ? 1 : -1;
    else if (!space && c != ',')
        prefix_.append({&c, 1});
    if (c == '[' && open_arrays_ + current_.brackets == limits.max_depth + 1)
        complain(line_, fmt::format("exceeds the nesting limit of {} levels", limits.max_depth));
}

void record_reader::take_brace() {
    const std::string start{rest_of_line(telling_start)};
    const auto java_kind = java::kind_named_by(prefix_.text());
    if (java_kind && java::begins_with_a_member(std::string_view{start}.substr(1))) {
        is_log_ = true;
        if (!read_open_string(true)) read_java_text(*java_kind);
    } else if (start.starts_with(go_text_start)) {
        is_log_ = current_.faulted = true;
        heard_->numbers_lost(in_.origin_of(line_).line);
        in_.advance(1);
    } else if ((start.starts_with("{\\") || start.starts_with("{\"\"")) &&
               read_open_string(false)) {
        return;
    } else if (at_object()) {
        read_object();
    } else {
        prefix_.append("{");
        in_.advance(1);
    }
}

/// At most `most` bytes. It waits for no more than that, nor for another line.
std::string_view record_reader::rest_of_line(std::size_t most) {
    for (std::size_t searched = 0;;) {
        const std::string_view text = in_.ahead(searched + 1).substr(0, most);
        const std::size_t end = text.find('\n', searched);
        if (end != text.npos || text.size() == most || text.size() == searched)
            return text.substr(0, end);
        searched = text.size();
    }
}

void record_reader::end_line() {
    in_.advance(1);
    settle_line();
    current_ = {};
    in_.origin_of(++line_); // lets the file forget the earlier ones
}

/// Accounts for what the line has held outside records.
void record_reader::settle_line() {
    std::swap(prefix_, previous_line_);
    prefix_.clear();
    const std::string_view text = previous_line_.text();
    std::int64_t brackets = std::exchange(current_.brackets, 0);
    if (!text.empty()) brackets = open_arrays_ > 0 && text.ends_with(']') ? -1 : 0;
    const bool debris = debris_indent_ && current_.indent > *debris_indent_;
    if (open_arrays_ == 0 && brackets > 0) array_line_ = in_.origin_of(line_).line;
    if (!debris && !is_log_) open_arrays_ = std::max<std::int64_t>(open_arrays_ + brackets, 0);

    if (text.empty() || debris_indent_ || current_.faulted || is_a_remark(text)) return;
    if (looks_like_remains(text)) {
        any_record_ = true;
        heard_->problem(in_.origin_of(line_).line,
                        "only part of a report, or one that is quoted otherwise than in JSON");
    } else if (!is_log_) {
        is_log_ = looks_like_a_log_line(text);
        note_stray_line(line_);
    }
}

void record_reader::note_stray_line(line_number line) {
    is_log_ = is_log_ || !any_record_;
    if (!is_log_ && ++stray_lines_ <= remembered_lines) first_stray_lines_.push_back(line);
}

void record_reader::finish() {
    settle_line();
    if (is_log_) return;
    if (open_arrays_ > 0) heard_->problem(array_line_, "the array is never closed");
    first_stray_lines_.resize(std::min<std::uint64_t>(strays_between_reports_, remembered_lines));
    for (const line_number line : first_stray_lines_) heard_->problem(line, "not a report");
    if (strays_between_reports_ > remembered_lines)
        heard_->problem(
            first_stray_lines_.back(),
            fmt::format("nor are {} later lines", strays_between_reports_ - remembered_lines));
}

/// Call where a record begins. Indented text has its prefix on the line before.
void record_reader::note_time() {
    if (const auto time = time_in(prefix_.new_text()))
        current_.time = time;
    else if (const std::string_view before = previous_line_.text();
             !current_.time && before.substr(0, before.find_last_not_of(' ') + 1).ends_with(':'))
        current_.time = time_in(before);
    previous_line_.clear();
}

line_origin record_reader::origin_of(line_number line) {
    line_origin origin = in_.origin_of(line);
    if (current_.time) origin.time = current_.time;
    return origin;
}

void record_reader::deliver(line_number line, icemetrics::parsed_report& report,
                            std::string_view text) {
    prefix_.clear();
    current_.faulted = false;
    any_record_ = true;
    strays_between_reports_ = stray_lines_;
    heard_->report(origin_of(line), report, text);
}

void record_reader::complain(line_number line, std::string_view cause) {
    heard_->problem(in_.origin_of(line).line, cause);
    any_record_ = current_.faulted = true;
    debris_indent_ = current_.indent;
    prefix_.clear();
}

void record_reader::refuse_size(line_number line) {
    complain(line, fmt::format("exceeds the size limit of {} bytes", limits.max_bytes));
}

/// To `offset` within the marked text, which begins on `first_line`.
void record_reader::go_back_to(line_number first_line, std::size_t offset) {
    if (line_ != first_line)
        line_ = first_line +
                static_cast<line_number>(std::ranges::count(in_.marked().substr(0, offset), '\n'));
    in_.go_back_to(offset);
}

} // namespace explain
