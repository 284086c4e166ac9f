// The part of record_reader that takes reports out of strings: JSON's, logfmt's and CSV's.

#include "record_reader.hpp"
#include "report_signs.hpp"

#include <boost/json/parse.hpp>

#include <algorithm>

namespace explain {
namespace {

constexpr int most_strings_around = 4;

/// How a string goes on, and how its quotes are escaped.
struct string_rest {
    std::size_t length = 0; ///< Without the closing quote.
    bool closed = false;
    bool doubles_quotes = false;
};

/// Waits for no more of the line than the string and the byte after it.
string_rest scan_string(text_window& in, std::size_t most) {
    string_rest rest;
    bool escapes = false;
    const auto byte_at = [&in](std::size_t at) {
        const std::string_view text = in.ahead(at + 1);
        return at < text.size() ? text[at] : '\n';
    };
    for (std::size_t& at = rest.length; at <= most; ++at) {
        const char c = byte_at(at);
        if (c == '\n') break;
        if (c == '\\' && !rest.doubles_quotes && byte_at(at + 1) != '\n') {
            ++at;
            escapes = escapes || byte_at(at) == '"';
        } else if (c == '"') {
            rest.closed = escapes || byte_at(at + 1) != '"';
            if (rest.closed) break;
            rest.doubles_quotes = true;
            ++at;
        }
    }
    return rest;
}

bool has_java_ending(std::string_view text) {
    const std::size_t last_part =
        text.find(has(text, "metadata={") ? "metadata={" : "MetricsResult{");
    return last_part != text.npos && has(text.substr(last_part), "}}");
}

std::string undoubled(std::string_view text) {
    std::string single;
    for (std::size_t at = 0; at < text.size(); at += text[at] == '"' ? 2 : 1) single += text[at];
    return single;
}

} // namespace

/// At a brace within a string that the prefix has opened. False if there is no such string.
bool record_reader::read_open_string(bool is_java) {
    const std::optional<std::string_view> start = prefix_.open_string();
    if (!start) return false;
    const string_rest rest = scan_string(in_, limits.max_bytes);
    const std::string_view text = in_.ahead().substr(0, rest.length);
    // A stray quote before plain text seems to open a string too, which is never closed, or ends
    // at the report's first quote.
    if (is_java && !has(text, "\\\"") && !(rest.closed && has_java_ending(text))) {
        prefix_.close_string();
        return false;
    }

    std::string string = std::string{*start}.append(text);
    in_.advance(rest.length + rest.closed);
    note_time();
    prefix_.clear();
    if (!string_holds_a_report(string)) return prefix_.append("..."), true;
    is_log_ = true;
    if (rest.length > limits.max_bytes)
        refuse_size(line_);
    else if (!rest.closed && !current_.faulted)
        complain(line_, "a string with a report in it is cut short");
    else if (rest.closed && rest.doubles_quotes)
        read_within(line_, undoubled(std::string_view{string}.substr(1)));
    else if (rest.closed)
        read_string(line_, string += '"');
    return true;
}

void record_reader::read_string(line_number line, std::string_view json) {
    boost::json::parse_options options;
    options.allow_invalid_utf8 = true; // the reports' readers check their own part
    boost::system::error_code failure;
    const boost::json::value string = boost::json::parse(json, failure, {}, options);
    if (failure) return complain(line, "a string with a report in it is not escaped as JSON is");
    std::string text{string.get_string()};
    if (has(text, "\r\n")) std::erase(text, '\r');
    read_within(line, std::move(text));
}

void record_reader::read_within(line_number line, std::string text) {
    if (depth_ == most_strings_around) return complain(line, "a report is within too many strings");
    record_reader{{std::move(text), origin_of(line)}, *heard_, depth_ + 1}.read_all();
}

} // namespace explain
