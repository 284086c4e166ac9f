#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace icemetrics::detail {

/// MurmurHash3, the x86 32-bit variant with seed 0, which is the hash that Iceberg specifies.
/// It is our own because core.hpp may need no library.
constexpr std::uint32_t murmur3(std::string_view bytes) noexcept {
    const auto scrambled = [bytes](std::size_t from, std::size_t count) {
        std::uint32_t word = 0;
        for (std::size_t i = 0; i < count; ++i)
            word |= std::uint32_t{static_cast<unsigned char>(bytes[from + i])} << (8 * i);
        return std::rotl(word * 0xCC9E2D51U, 15) * 0x1B873593U;
    };

    std::uint32_t hash = 0;
    std::size_t at = 0;
    for (; at + 4 <= bytes.size(); at += 4)
        hash = std::rotl(hash ^ scrambled(at, 4), 13) * 5 + 0xE6546B64U;
    hash ^= scrambled(at, bytes.size() - at) ^ static_cast<std::uint32_t>(bytes.size());

    hash = (hash ^ hash >> 16) * 0x85EBCA6BU;
    hash = (hash ^ hash >> 13) * 0xC2B2AE35U;
    return hash ^ hash >> 16;
}

} // namespace icemetrics::detail
