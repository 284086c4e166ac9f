#pragma once

#include <cstdint>

namespace icemetrics {

/// What masking makes of strings and booleans. Numbers, dates and times are described either way.
enum class masking : std::uint8_t {
    /// `(redacted)`, as in iceberg-go.
    redacted,
    /// Java's `(hash-3c2569b2)`. Whoever can guess a value, such as a phone number, can confirm it.
    as_java,
};

} // namespace icemetrics
