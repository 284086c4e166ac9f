#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

namespace common {

/// Decompresses one gzip member, zstd frame, or xz or bzip2 stream, and verifies its checksum.
/// libarchive's filters verify none of gzip's, and say nothing of what follows the last member.
class codec {
public:
    struct progress {
        std::size_t used = 0;
        std::size_t made = 0;
        bool done = false;
        const char* damage = nullptr;
    };

    codec() = default;
    codec(const codec&) = delete;
    codec& operator=(const codec&) = delete;
    virtual ~codec() = default;

    virtual progress run(std::string_view in, std::span<char> out) = 0;
};

/// No signature is longer.
inline constexpr std::size_t longest_signature = 10;

/// Null if `start` begins no compressed data. Throws for a compression that is not read.
std::unique_ptr<codec> codec_for(std::string_view start);

/// Where compressed data or a zip file begins within `text`, or may once more has arrived; else the
/// size of `text`.
std::size_t find_signature(std::string_view text) noexcept;

} // namespace common
