#pragma once

#include <icemetrics/report/filter/filter.hpp>
#include <icemetrics/support/string_map.hpp>

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

// What an engine says when it finishes. Every member has a default, and new ones go last, so
// designated initialisers keep compiling.
namespace icemetrics {

struct scan_info {
    std::int64_t snapshot_id = 0;
    std::int32_t schema_id = 0;
    /// The selected columns and those that the filter uses, by ascending id, with dotted names.
    std::vector<std::int32_t> projected_field_ids{};
    std::vector<std::string> projected_field_names{};
    /// With its real literals; the context masks them.
    icemetrics::filter filter{};
    string_map metadata{};
};

struct commit_info {
    std::int64_t snapshot_id = 0;
    std::int64_t sequence_number = 0;
    std::string operation{};
    /// The new snapshot's summary, from which the commit's metrics are taken.
    string_map summary{};
    string_map metadata{};
};

/// A callback that gives an `Info`, or an optional one.
template <class Describe, class Info>
concept describes = std::invocable<Describe&> &&
                    std::convertible_to<std::invoke_result_t<Describe&>, std::optional<Info>>;

} // namespace icemetrics
