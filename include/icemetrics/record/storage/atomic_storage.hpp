#pragma once

#include <icemetrics/record/storage/detail/count_arrays.hpp>
#include <icemetrics/record/storage/storage.hpp>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

namespace icemetrics {

/// One word a counter, shared by all threads: the least memory, and the slowest under contention.
///
/// A read includes every `add` that happens before it, such as those of a joined thread. While
/// writers run, two counters of one read need not agree with each other.
struct atomic_storage {
    template <std::size_t N>
    class cells {
    public:
        cells() noexcept {} // not defaulted, so that the counts are not zeroed twice

        // Relaxed: a count publishes no other data, so there is nothing to order.
        void add(std::size_t index, std::int64_t n) noexcept {
            counts_[index].fetch_add(n, std::memory_order_relaxed);
        }

        [[nodiscard]] std::array<std::int64_t, N> read() const noexcept { return counts_.read(); }

    private:
        detail::atomic_counts<N> counts_;
    };
};
static_assert(storage_policy<atomic_storage>);

} // namespace icemetrics
