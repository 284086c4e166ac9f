#pragma once

#include <icemetrics/reporters/filtering/detail/pattern_program.hpp>
#include <icemetrics/support/detail/utf8.hpp>
#include <icemetrics/support/result.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace icemetrics::detail {

/// Compiles the regular part of Java's expressions, and refuses the rest by name.
///
/// It is our own because `delivery.hpp` may need no library such as RE2, and `std::regex` cannot
/// take a pattern from a server: it refuses by throwing, recurses on each character of a name, and
/// may backtrack for ever.
class pattern_compiler {
public:
    static result<pattern_program> compile(std::string_view pattern) {
        if (pattern.size() > max_steps) return error{{}, too_large};
        pattern_compiler in{pattern};
        pattern_steps steps = in.alternatives(0);
        if (in.take(')')) in.refuse("this ) closes no group");
        if (in.failure_) return *in.failure_;
        return pattern_program{std::move(steps), std::move(in.sets_)};
    }

private:
    static constexpr std::size_t max_steps = 16'384;
    /// Each enclosing group copies steps again, and `{0}` throws them away: so the work is bounded
    /// apart from the result.
    static constexpr std::size_t max_copies = 128 * max_steps;
    static constexpr std::size_t max_count = 255;
    static constexpr int max_depth = 32;
    static constexpr const char* too_large = "the pattern is too large";

    explicit pattern_compiler(std::string_view pattern) : size_(pattern.size()), rest_(pattern) {}

    pattern_steps alternatives(int depth) {
        pattern_steps program;
        std::vector<std::size_t> exits;
        pattern_steps branch = sequence(depth);
        for (; take('|') || take_comma(); branch = sequence(depth)) {
            program.push_back({pattern_step::fork, std::ssize(branch) + 2});
            append(program, branch);
            exits.push_back(program.size());
            program.push_back({pattern_step::jump});
        }
        append(program, branch);
        for (const std::size_t at : exits)
            program[at].distance = static_cast<std::ptrdiff_t>(program.size() - at);
        return program;
    }

    pattern_steps sequence(int depth) {
        pattern_steps program;
        while (!rest_.empty() && !next_is("|)") && (depth > 0 || !at_comma()))
            append(program, repeated(atom(depth)));
        return program;
    }

    /// Outside any group a comma, with the blanks around it, separates patterns.
    bool at_comma() noexcept {
        if (rest_.size() < after_blanks_) after_blanks_ = skip_blanks(rest_).size(); // once a run
        return rest_.substr(rest_.size() - after_blanks_).starts_with(',');
    }

    static std::string_view skip_blanks(std::string_view text) noexcept {
        return text.substr((std::min)(text.find_first_not_of(" \t\r\n"), text.size()));
    }

    bool take_comma() noexcept {
        if (!at_comma()) return false;
        rest_ = skip_blanks(skip_blanks(rest_).substr(1));
        return true;
    }

    pattern_steps atom(int depth) {
        if (take('(')) return group(depth + 1);
        if (take('^')) return {{pattern_step::at_start}};
        if (take('$')) return {{pattern_step::at_end}};
        if (take('.')) return one_of({.negated = true});
        if (take('[')) return one_of(bracket());
        if (next_is("*+?{")) refuse("nothing to repeat (any text is .*)");
        return one_of(character());
    }

    pattern_steps one_of(character_set characters) {
        characters.normalise();
        sets_.push_back(std::move(characters));
        return {{.set = sets_.size() - 1}};
    }

    pattern_steps group(int depth) {
        if (depth > max_depth) refuse("groups are nested too deeply");
        if (take('?') && !take(':')) refuse("flags and look-around are not supported");
        pattern_steps program = alternatives(depth);
        if (!take(')')) refuse("a ( is not closed");
        return program;
    }

    character_set bracket() {
        character_set set{.negated = take('^')};
        do {
            if (rest_.empty()) refuse("a [ is not closed");
            if (next_is("[") || rest_.starts_with("&&")) refuse("nested classes are not supported");
            character_set part = character();
            if (part.negated) refuse("\\D, \\S and \\W are not supported inside [ ]");
            if (is_single(part) && !rest_.starts_with("-]") && take('-')) {
                const character_set last = character();
                if (!is_single(last) || last.ranges[0].first < part.ranges[0].first)
                    refuse("the range is out of order");
                part.ranges[0].second = last.ranges[0].first;
            }
            set.ranges.insert(set.ranges.end(), part.ranges.begin(), part.ranges.end());
        } while (!failure_ && !take(']'));
        return set;
    }

    /// One character or escape; never empty.
    character_set character() {
        const bool escaped = take('\\');
        if (rest_.empty()) refuse("the pattern ends too early");
        const utf8_character next = rest_.empty() ? utf8_character{} : first_character(rest_);
        rest_.remove_prefix(next.length);
        const char32_t point = next.code_point;
        const character_set word{{{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}}};
        if (!escaped || point == '_' || !word.contains(point)) return {{{point, point}}};
        if (point == 'w' || point == 'W') return {word.ranges, point == 'W'};
        if (point == 'd' || point == 'D') return {{{'0', '9'}}, point == 'D'};
        if (point != 's' && point != 'S') refuse("this escape is not supported");
        return {{{' ', ' '}, {'\t', '\r'}}, point == 'S'};
    }

    pattern_steps repeated(pattern_steps once) {
        std::size_t least = 0;
        std::optional<std::size_t> most;
        if (take('+')) {
            least = 1;
        } else if (take('?')) {
            most = 1;
        } else if (take('{')) {
            most = least = count();
            if (take(',')) most = next_is("}") ? std::nullopt : std::optional{count()};
            if (!take('}') || least > most.value_or(least)) refuse("expected {N}, {N,} or {N,M}");
        } else if (!take('*')) {
            return once;
        }
        take('?'); // reluctance makes no difference to whether the whole name matches

        pattern_steps program;
        for (std::size_t i = 0; i < most.value_or(least + 1) && !failure_; ++i) {
            if (i >= least) program.push_back({pattern_step::fork, std::ssize(once) + 1 + !most});
            append(program, once);
        }
        if (!most) program.push_back({pattern_step::jump, -std::ssize(once) - 1});
        return program;
    }

    std::size_t count() {
        std::size_t value = 0;
        constexpr std::string_view digits = "0123456789";
        if (!next_is(digits)) refuse("expected {N}, {N,} or {N,M}");
        for (; next_is(digits) && value <= max_count; rest_.remove_prefix(1))
            value = value * 10 + digits.find(rest_.front());
        if (value > max_count) refuse("a count is above 255");
        return value;
    }

    static bool is_single(const character_set& set) noexcept {
        return set.ranges.size() == 1 && set.ranges[0].first == set.ranges[0].second;
    }

    void append(pattern_steps& program, const pattern_steps& more) {
        copies_ += more.size();
        if (program.size() + more.size() > max_steps || copies_ > max_copies)
            return refuse(too_large);
        program.insert(program.end(), more.begin(), more.end());
    }

    [[nodiscard]] bool next_is(std::string_view any_of) const noexcept {
        return !rest_.empty() && any_of.find(rest_.front()) != std::string_view::npos;
    }

    bool take(char expected) noexcept {
        if (!rest_.starts_with(expected)) return false;
        rest_.remove_prefix(1);
        return true;
    }

    /// Keeps the first cause, and discards the rest of the pattern so that every loop ends.
    void refuse(const char* cause) {
        if (!failure_)
            failure_ = error{{}, cause + (" at offset " + std::to_string(size_ - rest_.size()))};
        rest_ = {};
    }

    std::size_t size_;
    std::string_view rest_;
    std::size_t after_blanks_ = SIZE_MAX; // what is left beyond the blanks that `rest_` starts with
    std::vector<character_set> sets_;
    std::size_t copies_ = 0;
    std::optional<error> failure_;
};

} // namespace icemetrics::detail
