// The part of record_reader that reads JSON objects: reports, and what wraps them.

#include "object_scanner.hpp"
#include "record_reader.hpp"
#include "report_signs.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace explain {
namespace {

constexpr std::size_t short_text = 1024;
constexpr std::size_t usual_line = 16 << 10;
constexpr std::size_t large_wrapper = 1 << 20;

bool is_syntax_error(const icemetrics::error& failure) {
    return failure.where.starts_with("line ") || failure.where.starts_with("column ");
}

std::string message_of(icemetrics::error failure) {
    if (is_syntax_error(failure)) failure.where += " of the record";
    return failure.message();
}

} // namespace

/// After other text, only a brace with a member's name behind it is worth a try.
bool record_reader::at_object() {
    if (prefix_.empty()) return true;
    for (std::size_t at = 1; at < short_text && in_.ahead(at + 1).size() > at; ++at)
        if (const char c = in_.ahead()[at]; c != ' ' && c != '\t' && c != '\n') return c == '"';
    return false;
}

void record_reader::read_object() {
    if (current_.blank && current_.indent <= debris_indent_) debris_indent_.reset();
    current_.blank = false;
    note_time();
    const bool is_torn = prefix_.text().ends_with('}') && has(prefix_.text(), "\":");
    if (prefix_.empty() || open_arrays_ > 0 || is_torn) settle_line();
    previous_line_.clear();
    const std::string_view line = object_line();
    if (begins_with_its_type(line) && read_report_line(line)) return;

    const line_number first_line = line_;
    in_.set_mark();
    object_outline outline = outline_of(line);
    extent reach{.closed =
                     outline.end == line.size() && outline.first && !outline.keys.is_report()};
    if (reach.closed) { // a structured log's entry
        in_.advance(line.size());
        bytes_scanned_ += line.size();
    } else {
        reach = scan_object();
        if (in_.marked().size() != outline.end) outline = outline_of(in_.marked());
    }
    if (reach.too_large)
        refuse_size(first_line);
    else
        take_marked_object(first_line, reach, outline);
    in_.drop_mark();
}

void record_reader::take_marked_object(line_number first_line, const extent& reach,
                                       const object_outline& outline) {
    if (!outline.keys.is_report()) {
        const bool wraps = outline.first && (reach.closed || reach.wraps_many);
        return wraps ? unwrap(first_line, reach, outline) : recover(first_line, reach, outline, {});
    }
    auto report = outline.keys.read(in_.marked());
    if (report) {
        is_log_ = is_log_ || (!prefix_.empty() && !debris_indent_);
        deliver(first_line, *report, in_.marked());
    } else if (reach.closed && outline.first && outline.first->keys &&
               !is_syntax_error(report.error())) {
        unwrap(first_line, reach, outline); // it only repeats some of its report's keys
    } else {
        recover(first_line, reach, outline, report.error());
    }
}

/// The rest of the line, if it has arrived, is of a usual length and ends as an object does.
/// Most objects are all of that, and then need no search for their end.
std::string_view record_reader::object_line() {
    const std::string_view ahead = in_.ahead().substr(0, usual_line);
    const std::string_view line = ahead.substr(0, ahead.find('\n'));
    return line.size() < ahead.size() && line.ends_with('}') ? line : std::string_view{};
}

bool record_reader::read_report_line(std::string_view line) {
    auto report = icemetrics::parse_report(line, limits);
    if (!report) return false;
    in_.advance(line.size());
    is_log_ = is_log_ || (!prefix_.empty() && !debris_indent_);
    deliver(line_, *report, line);
    return true;
}

record_reader::extent record_reader::scan_object() {
    object_scanner object;
    extent reach;
    std::size_t gap = 0; // a line break and the indent after it, while nothing else has followed
    std::size_t next_look = large_wrapper;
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
        if (in_.marked().size() > next_look && !object.closed()) {
            next_look *= 4;
            const object_outline so_far = outline_of(in_.marked());
            reach.wraps_many = so_far.has_more && !so_far.keys.is_report();
            if (reach.wraps_many) return reach;
        }
        if (in_.marked().size() <= limits.max_bytes) continue;
        if (reach.next_start) return reach; // more likely many records than one
        reach.too_large = true;
        in_.drop_mark();
    }
    reach.closed = object.closed();
    if (gap > 0) note_next_start();
    return reach;
}

/// Reads the first report within the marked object. What follows it is then read as a log's text.
void record_reader::unwrap(line_number first_line, const extent& reach,
                           const object_outline& outline) {
    const std::string_view text = in_.marked();
    const inner_report& inner = *outline.first;
    is_log_ = true;
    prefix_.clear();
    if (!inner.end) return resume_at(first_line, inner.begin);

    const std::string_view head = text.substr(0, inner.begin);
    const std::string_view json = text.substr(inner.begin, *inner.end - inner.begin);
    auto time = time_in(head);
    if (!time)
        time = time_in(text.substr(
            *inner.end, outline.has_more ? text.find('{', *inner.end) - *inner.end : text.npos));
    if (time) current_.time = time;

    const line_number line = first_line + static_cast<line_number>(std::ranges::count(head, '\n'));
    if (!inner.keys)
        read_string(line, json);
    else if (auto report = inner.keys->read(json))
        deliver(line, *report, json);
    else if (outline_of(json).first && !is_syntax_error(report.error()))
        return resume_at(first_line, inner.begin); // it may be a wrapper too
    else
        heard_->problem(in_.origin_of(line).line, message_of(report.error()));
    if (outline.has_more || !reach.closed) resume_at(first_line, *inner.end);
}

/// The marked text is no report: a bad one, which has a `failure` if it has a report's keys, or
/// some other JSON. Either may have been cut short, and have run into a good one.
void record_reader::recover(line_number first_line, const extent& reach,
                            const object_outline& outline, const icemetrics::error& failure) {
    const std::string_view text = in_.marked();
    const bool has_keys = outline.keys.is_report();
    if (has_keys && reach.closed && !is_syntax_error(failure))
        return complain(first_line, failure.message());

    const std::string_view own = text.substr(0, reach.next_start.value_or(text.size()));
    std::size_t next = find_inner_report(own).value_or(own.size());
    if (outline.first && (!has_keys || (outline.first->keys && outline.first->keys->has_type())))
        next = std::min(next, outline.first->begin);
    const bool among_reports = !is_log_ && !debris_indent_ && prefix_.empty();

    icemetrics::error cause;
    if (has_keys || looks_like_wire_json(own.substr(0, next)) || (among_reports && !reach.closed))
        cause = has_keys && reach.closed ? failure : icemetrics::parse_report(own, limits).error();
    if (!cause.cause.empty() && (has_keys || !reach.closed || is_syntax_error(cause)))
        complain(first_line, message_of(cause));
    else if (among_reports)
        note_stray_line(first_line);
    else if (prefix_.text().ends_with("\":") && next == text.size())
        prefix_.append(own); // a member of something whose beginning is lost
    if (next < text.size() && (next < own.size() || !reach.closed || has_keys))
        resume_at(first_line, next);
}

void record_reader::resume_at(line_number first_line, std::size_t offset) {
    const std::size_t back = in_.marked().size() - offset;
    const std::uint64_t allowance = 8 * (bytes_scanned_ - std::min(bytes_rewound_, bytes_scanned_));
    if (back > short_text && bytes_rewound_ + back > allowance) {
        const line_number first = in_.origin_of(first_line).line;
        return heard_->problem(
            first, fmt::format("gave up on all as far as line {}", in_.origin_of(line_).line));
    }
    bytes_rewound_ += back;
    go_back_to(first_line, offset);
}

} // namespace explain
