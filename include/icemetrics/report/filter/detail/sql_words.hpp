#pragma once

#include <icemetrics/report/filter/operation.hpp>
#include <icemetrics/report/filter/term.hpp>
#include <icemetrics/support/printable.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>

// Operators, names and terms as a filter's text spells them.
namespace icemetrics::detail {

/// Of a constant, a predicate or a connective.
constexpr std::string_view sql_operator(filter_op op) noexcept {
    constexpr std::array<std::string_view, 19> words{"true",          "false",
                                                     " IS NULL",      " IS NOT NULL",
                                                     " IS NAN",       " IS NOT NAN",
                                                     " < ",           " <= ",
                                                     " > ",           " >= ",
                                                     " = ",           " != ",
                                                     " STARTS WITH ", " NOT STARTS WITH ",
                                                     " IN ",          " NOT IN ",
                                                     "NOT ",          " AND ",
                                                     " OR "};
    return words[static_cast<std::size_t>(op)];
}

/// Between two `quote`s, which are doubled within.
inline std::string sql_quoted(std::string_view text, char quote) {
    std::string quoted(1, quote);
    for (const char c : printable(text)) quoted.append(c == quote ? 2 : 1, c);
    return quoted += quote;
}

/// Quoted only where it could be taken for something else.
inline std::string sql_name(std::string_view name) {
    const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
    const auto is_ordinary = [&](char c) {
        return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' ||
               c == '.' || (c & 0x80) != 0;
    };
    const bool bare =
        !name.empty() && !is_digit(name[0]) && std::all_of(name.begin(), name.end(), is_ordinary);
    return bare ? printable(name) : sql_quoted(name, '"');
}

/// `ts`, `day(ts)`, `bucket(16, id)`, and `#4` for a field id.
inline std::string sql_term(const term& subject) {
    const auto id = subject.field_id();
    std::string column = id ? '#' + std::to_string(*id) : sql_name(subject.column());
    if (subject.transform().empty()) return column;

    std::string call = printable(subject.transform());
    const std::size_t bracket = call.find('[');
    if (bracket == std::string::npos || !call.ends_with(']')) return call + '(' + column + ')';
    call[bracket] = '(';
    call.pop_back();
    return call + ", " + column + ')';
}

} // namespace icemetrics::detail
