#pragma once

#include <icemetrics/support/detail/integers.hpp>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace icemetrics::detail {

/// N atomic counts that start at zero.
template <std::size_t N>
class atomic_counts {
public:
    atomic_counts() noexcept { set_to_zero(counts_); }
    atomic_counts(const atomic_counts&) = delete;
    atomic_counts& operator=(const atomic_counts&) = delete;

    // Relaxed: a count publishes no other data, so there is nothing to order.
    void add(std::size_t index, std::int64_t n) noexcept {
        (*this)[index].fetch_add(n, std::memory_order_relaxed);
    }

    std::atomic_ref<std::int64_t> operator[](std::size_t index) const noexcept {
        return std::atomic_ref<std::int64_t>{word(index)};
    }

    /// For an access that is atomic by other means.
    [[nodiscard]] std::int64_t& word(std::size_t index) const noexcept { return counts_[index]; }

    [[nodiscard]] std::array<std::int64_t, N> read() const noexcept
        requires(N > 32)
    {
        std::array<std::int64_t, N> totals{};
        add_to(totals);
        return totals;
    }

    // A scan's are spelled out, since compilers neither unroll nor vectorise a loop over atomics.
    [[nodiscard]] std::array<std::int64_t, N> read() const noexcept {
        return [this]<std::size_t... I>(std::index_sequence<I...>) {
            return std::array<std::int64_t, N>{(*this)[I].load(std::memory_order_relaxed)...};
        }(std::make_index_sequence<N>{});
    }

    void add_to(std::array<std::int64_t, N>& totals) const noexcept {
        for (std::size_t i = 0; i < N; ++i)
            totals[i] = wrapping_add(totals[i], (*this)[i].load(std::memory_order_relaxed));
    }

private:
    alignas(std::atomic_ref<std::int64_t>::required_alignment) mutable std::array<std::int64_t,
                                                                                  N> counts_;
};

} // namespace icemetrics::detail
