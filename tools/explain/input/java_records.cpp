// The part of record_reader that finds how far Java's text of a report reaches.

#include "explain/java/report_text.hpp"
#include "record_reader.hpp"
#include "report_signs.hpp"

#include <algorithm>

namespace explain {
namespace {

// Each try reads the text from its start, so their number is limited.
constexpr int most_tries = 64;
constexpr line_number most_lines = 10'000;

bool may_end_a_report(std::string_view line) {
    return has(line, "}}") || line.substr(0, line.find_last_not_of(" \t") + 1).ends_with('}');
}

} // namespace

void record_reader::read_java_text(icemetrics::operation_kind kind) {
    note_time();
    const line_number first_line = line_;
    in_.set_mark();
    bool may_go_on = take_java_line();
    const bool indented = in_.marked().find_first_not_of(" \t", 1) == std::string_view::npos;
    auto read = java::read_report(kind, in_.marked(), limits);
    for (int tries = 1;
         !read && may_go_on && tries < most_tries && line_ - first_line < most_lines;) {
        const std::size_t before = in_.marked().size();
        may_go_on = take_next_java_line();
        if (may_go_on && !may_end_a_report(in_.marked().substr(before))) continue;
        ++tries;
        // Where one line was meant to hold it all, that line's fault is the one to name.
        if (auto longer = java::read_report(kind, in_.marked(), limits); longer || indented)
            read = std::move(longer);
    }

    if (read) {
        go_back_to(first_line, read->length);
        for (const std::string_view what : read->doubts) heard_->doubt(what);
        deliver(first_line, read->report, in_.marked());
    } else {
        complain(first_line, read.error().message());
        if (in_.marked().size() <= limits.max_bytes) go_back_to(first_line, 1);
    }
    in_.drop_mark();
}

/// Goes to the end of the line, unless another report, the size limit or the text's end comes
/// first. True in the first case.
bool record_reader::take_java_line() {
    constexpr std::size_t step = 4096;
    constexpr std::size_t overlap = sizeof "CommitReport{";
    for (std::string_view text; !(text = in_.ahead().substr(0, step)).empty();) {
        const std::size_t from = in_.marked().size() - std::min(in_.marked().size(), overlap);
        const std::size_t end = text.find('\n');
        in_.advance(std::min(end, text.size()));
        if (const auto next = java::find_report(in_.marked().substr(from))) {
            in_.go_back_to(from + *next);
            return false;
        }
        if (in_.marked().size() > limits.max_bytes) return false;
        if (end != text.npos) return true;
    }
    return false;
}

/// The same for the next line, unless that is the log's next entry.
bool record_reader::take_next_java_line() {
    const std::size_t before = in_.marked().size();
    in_.advance(1);
    const bool whole = take_java_line();
    if (begins_an_entry(in_.marked().substr(before + 1))) {
        in_.go_back_to(before);
        return false;
    }
    ++line_;
    return whole;
}

} // namespace explain
