#pragma once

#include "explain/input/log_file.hpp"

#include <icemetrics/core.hpp>

#include <cstdint>
#include <optional>
#include <string_view>

namespace explain {

namespace im = icemetrics;

/// Where a report stands. The file's name outlives the digest.
struct place {
    std::string_view file{};
    line_number line = 0;
};

/// The amounts of one scan or commit, or their sums. What a report lacks is zero.
struct figures {
    double seconds = 0; ///< Of planning, or of committing.
    double files = 0;
    double bytes = 0;
    double manifests_read = 0;
    double manifests = 0;
    double delete_files = 0;
    double delete_bytes = 0;
    double retries = 0;
    double counts_skipped_files = 0; ///< 1 for a scan that does.

    figures& operator+=(const figures& more) noexcept;
};

/// A scan's result, a commit's totals for its table, and how long a failure took.
figures figures_of(const im::scan_report& report) noexcept;
figures figures_of(const im::commit_report& report) noexcept;
figures figures_of(const im::failure_report& report) noexcept;

/// What the digest knows of one report, whatever its kind.
struct operation {
    place where{};
    std::optional<log_time> time{};
    std::int64_t number = 0; ///< In the order of reading, from 1.
    std::string_view app{};
    std::string_view shape{}; ///< Of a scan's filter.
    figures amounts{};
};

} // namespace explain
