#include "line_sieve.hpp"

#include "report_signs.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <utility>

namespace explain {
namespace {

/// Every processor that the programs run on compares sixteen bytes at once.
using sixteen = signed char __attribute__((vector_size(16)));

[[gnu::always_inline]] inline sixteen load(const char* from) noexcept {
    sixteen bytes;
    std::memcpy(&bytes, from, sizeof bytes);
    return bytes;
}

/// A text to look for, by the two bytes from `rare` on; or by its only one.
struct needle {
    std::string_view text;
    std::size_t rare = 0;
};

/// `commit_messages` reads the lines that have one of the first five.
constexpr std::array<needle, 9> outside_braces{{{"Retrying task", 4},
                                                {"Exception", 1},
                                                {"to rewrite in", 5},
                                                {"is aborting", 3},
                                                {"COMMIT_ERROR", 5},
                                                {"report: ", 5},
                                                {" P ", 1}, // a piece of one of Kubernetes' lines
                                                {"{"},
                                                {"}"}}};

constexpr std::array<needle, 15> within_braces{{outside_braces[0],
                                                outside_braces[1],
                                                outside_braces[2],
                                                outside_braces[3],
                                                outside_braces[4],
                                                outside_braces[5],
                                                outside_braces[6],
                                                {"t{"},
                                                {"report-type", 6},
                                                {"table-name", 5},
                                                {"field-ids", 5},
                                                {"time-unit", 4},
                                                {"\"unit\""},
                                                {"iceberg-version", 7},
                                                {go_text_start}}};

template <const auto& Needles>
bool has_needle_at(std::string_view text, std::size_t at) noexcept {
    return std::ranges::any_of(Needles, [&](const needle& each) {
        return text[at] == each.text[each.rare] && at >= each.rare &&
               text.substr(at - each.rare).starts_with(each.text);
    });
}

template <const auto& Needles, std::size_t Index>
[[gnu::always_inline]] inline sixteen pairs_of(sixteen first, sixteen second) noexcept {
    constexpr needle each = Needles[Index];
    constexpr auto one = static_cast<signed char>(each.text[each.rare]);
    if constexpr (each.text.size() == 1) {
        return first == one;
    } else {
        constexpr auto other = static_cast<signed char>(each.text[each.rare + 1]);
        return (first == one) & (second == other);
    }
}

/// A position within the first of the needles from `at` on, or the text's size.
template <const auto& Needles, std::size_t... Index>
std::size_t find_any(std::string_view text, std::size_t at, std::index_sequence<Index...>) {
    const char* const bytes = std::to_address(text.begin());
    for (const std::size_t size = text.size(); at + sizeof(sixteen) < size; at += sizeof(sixteen)) {
        const sixteen first = load(bytes + at), second = load(bytes + at + 1);
        const sixteen hits = (pairs_of<Needles, Index>(first, second) | ...);
        using two_words = std::uint64_t __attribute__((vector_size(16)));
        if (const auto words = two_words(hits); (words[0] | words[1]) == 0) [[likely]]
            continue;
        for (std::size_t lane = 0; lane < sizeof hits; ++lane)
            if (hits[lane] != 0 && has_needle_at<Needles>(text, at + lane)) return at + lane;
    }
    while (at < text.size() && !has_needle_at<Needles>(text, at)) ++at;
    return at;
}

template <const auto& Needles>
std::size_t find_any(std::string_view text, std::size_t at) noexcept {
    return find_any<Needles>(text, at, std::make_index_sequence<Needles.size()>{});
}

/// Of a line with a brace. An object that is left open may go on with a report on the next line.
bool is_telling(std::string_view line) noexcept {
    if (line.starts_with(spark_event_start)) return is_a_telling_event(line);
    const bool is_docker_piece = line.starts_with(docker_start) && !has(line, R"(\n")");
    return line[line.find_last_of("{}")] == '{' || is_docker_piece ||
           find_any<within_braces>(line, 0) < line.size();
}

} // namespace

std::size_t first_telling_line(std::string_view lines) noexcept {
    for (std::size_t at = 0; (at = find_any<outside_braces>(lines, at)) < lines.size();) {
        const std::size_t begin = lines.rfind('\n', at) + 1;
        if (lines[at] != '{' && lines[at] != '}') return begin;
        at = std::min(lines.find('\n', at), lines.size());
        if (is_telling(lines.substr(begin, at - begin))) return begin;
    }
    return lines.size();
}

std::size_t count_line_breaks(std::string_view text) noexcept {
    std::size_t count = 0;
    while (text.size() >= sizeof(sixteen)) {
        const std::size_t blocks = std::min<std::size_t>(text.size() / sizeof(sixteen), INT8_MAX);
        const char* const bytes = std::to_address(text.begin());
        sixteen sums{};
#pragma GCC unroll 4
        for (std::size_t block = 0; block < blocks; ++block)
            sums -= load(bytes + block * sizeof sums) == '\n';
        for (std::size_t lane = 0; lane < sizeof sums; ++lane)
            count += static_cast<unsigned char>(sums[lane]);
        text.remove_prefix(blocks * sizeof sums);
    }
    return count + static_cast<std::size_t>(std::ranges::count(text, '\n'));
}

} // namespace explain
