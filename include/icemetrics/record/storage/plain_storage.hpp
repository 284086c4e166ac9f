#pragma once

#include <icemetrics/record/storage/storage.hpp>
#include <icemetrics/support/detail/integers.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace icemetrics {

/// Plain integers, for one thread at a time. Counts in constant expressions too.
struct plain_storage {
    template <std::size_t N>
    class cells {
    public:
        constexpr cells() noexcept { detail::set_to_zero(counts_); }

        constexpr void add(std::size_t index, std::int64_t n) noexcept {
            counts_[index] = detail::wrapping_add(counts_[index], n);
        }

        [[nodiscard]] constexpr std::array<std::int64_t, N> read() const noexcept {
            return counts_;
        }

    private:
        std::array<std::int64_t, N> counts_;
    };
};
static_assert(storage_policy<plain_storage>);

} // namespace icemetrics
