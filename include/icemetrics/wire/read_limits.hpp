#pragma once

#include <cstdint>

namespace icemetrics {

/// What one JSON text may hold. Reading takes time and memory in proportion to the text, and a
/// small fixed amount of stack at any depth, so a host may raise these freely.
struct read_limits {
    std::uint32_t max_bytes = 64 * 1024 * 1024;
    /// Objects and arrays within each other. A chain of N `or`s is N deep.
    std::uint32_t max_depth = 10'000;
    /// JSON values of every kind. Bounds memory, since a two-byte value takes about a hundred.
    std::uint32_t max_values = 3'000'000;
};

} // namespace icemetrics
