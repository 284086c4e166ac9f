#pragma once

#include <icemetrics/support/detail/utf8.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace icemetrics::detail {

/// Some code points, as inclusive ranges.
struct character_set {
    std::vector<std::pair<char32_t, char32_t>> ranges{};
    bool negated = false;

    /// Sorts the ranges and joins those that overlap, as `contains` needs them.
    void normalise() {
        std::sort(ranges.begin(), ranges.end());
        std::size_t kept = 0;
        for (const auto& range : ranges) {
            if (kept > 0 && range.first <= ranges[kept - 1].second)
                ranges[kept - 1].second = (std::max)(ranges[kept - 1].second, range.second);
            else
                ranges[kept++] = range;
        }
        ranges.resize(kept);
    }

    [[nodiscard]] bool contains(char32_t point) const noexcept {
        const auto found =
            std::partition_point(ranges.begin(), ranges.end(),
                                 [point](const auto& range) { return range.second < point; });
        return (found != ranges.end() && found->first <= point) != negated;
    }
};

/// One state of a regular expression's automaton. Distances are relative, so that a run of steps
/// can be copied and joined to others as it is.
struct pattern_step {
    enum kind_type : std::uint8_t { consume, fork, jump, at_start, at_end };

    kind_type kind = consume;
    std::ptrdiff_t distance = 0; ///< Where a `jump` goes, and a `fork` besides the next step.
    std::size_t set = 0;         ///< What `consume` takes; repetitions share it.
};

using pattern_steps = std::vector<pattern_step>;

struct pattern_program {
    pattern_steps steps; ///< Running off their end is a match.
    std::vector<character_set> sets;
};

/// Whether the whole text matches. All alternatives advance together, so the time is at most the
/// product of the two lengths, and nothing recurses.
inline bool matches_whole(const pattern_program& program, std::string_view text) {
    const std::size_t length = text.size();
    std::vector<std::size_t> seen_at(program.steps.size() + 1, SIZE_MAX); // by the bytes left
    std::vector<std::size_t> open{0};
    std::vector<std::size_t> next;
    for (; !open.empty(); open.swap(next)) {
        const utf8_character here = text.empty() ? utf8_character{} : first_character(text);
        while (!open.empty()) {
            const std::size_t at = open.back();
            open.pop_back();
            if (std::exchange(seen_at[at], text.size()) == text.size()) continue;
            if (at == program.steps.size()) {
                if (text.empty()) return true;
                continue;
            }
            const pattern_step& step = program.steps[at];
            const std::size_t target = at + static_cast<std::size_t>(step.distance);
            switch (step.kind) {
            case pattern_step::consume:
                if (!text.empty() && program.sets[step.set].contains(here.code_point))
                    next.push_back(at + 1);
                break;
            case pattern_step::fork: open.insert(open.end(), {at + 1, target}); break;
            case pattern_step::jump: open.push_back(target); break;
            case pattern_step::at_start:
            case pattern_step::at_end:
                if (text.size() == (step.kind == pattern_step::at_start ? length : 0))
                    open.push_back(at + 1);
            }
        }
        text.remove_prefix(here.length);
    }
    return false;
}

} // namespace icemetrics::detail
