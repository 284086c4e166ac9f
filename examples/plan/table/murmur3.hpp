#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

namespace plan {

/// MurmurHash3, the 32-bit x86 variant with seed 0, which Iceberg's buckets are defined by.
constexpr std::uint32_t murmur3(std::string_view bytes) {
    std::uint32_t hash = 0;
    for (std::size_t start = 0; start < bytes.size(); start += 4) {
        const std::string_view chunk = bytes.substr(start, 4);
        std::uint32_t word = 0;
        for (std::size_t i = 0; i < chunk.size(); ++i)
            word |= std::uint32_t{static_cast<unsigned char>(chunk[i])} << (8 * i);
        hash ^= std::rotl(word * 0xCC9E2D51U, 15) * 0x1B873593U;
        if (chunk.size() == 4) hash = std::rotl(hash, 13) * 5 + 0xE6546B64U;
    }
    hash ^= static_cast<std::uint32_t>(bytes.size());
    hash = (hash ^ hash >> 16) * 0x85EBCA6BU;
    hash = (hash ^ hash >> 13) * 0xC2B2AE35U;
    return hash ^ hash >> 16;
}

static_assert(murmur3("iceberg") == 1210000089);

} // namespace plan
