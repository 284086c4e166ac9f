#pragma once

#include <icemetrics/support/detail/named_list.hpp>

#include <concepts>
#include <cstddef>
#include <mutex>
#include <string_view>

namespace icemetrics::detail {

/// Remembers a bounded number of answers by table name, since the largest patterns take
/// milliseconds to match. Thread-safe. It never waits for its lock, which a forked child could find
/// held: the answer is then worked out again.
class recent_verdicts {
public:
    bool of(std::string_view name, std::predicate auto work_out) {
        if (const std::unique_lock lock{mutex_, std::try_to_lock}; lock)
            if (const bool* known = known_.find(name)) return *known;
        const bool verdict = work_out();
        if (const std::unique_lock lock{mutex_, std::try_to_lock}; lock) keep(name, verdict);
        return verdict;
    }

private:
    static constexpr std::size_t most_names = 4096;
    static constexpr std::size_t longest_name = 512;

    void keep(std::string_view name, bool verdict) {
        if (name.size() > longest_name) return;
        if (known_.entries().size() == most_names) known_ = {};
        known_[name] = verdict;
    }

    std::mutex mutex_;
    named_list<bool> known_;
};

} // namespace icemetrics::detail
