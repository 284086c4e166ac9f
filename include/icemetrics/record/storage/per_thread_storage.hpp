#pragma once

#include <icemetrics/record/storage/detail/count_arrays.hpp>
#include <icemetrics/record/storage/detail/guest_table.hpp>
#include <icemetrics/record/storage/detail/thread_counts.hpp>
#include <icemetrics/record/storage/detail/thread_key.hpp>
#include <icemetrics/record/storage/storage.hpp>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <new>

namespace icemetrics {

/// A block of counts for each thread, summed on read: `add` has no locked instruction, and
/// threads share no cache line. Reads are as exact as `atomic_storage`'s.
///
/// The blocks belong to the cells and die with them. Threads hold nothing, so it does not matter
/// when a thread exits, what it runs on the way out, or which shared library it counted from. A
/// thread that inherits a dead one's key carries on in its block. The thread that made the cells
/// has its block inline; any other allocates one at its first `add`, which takes no lock either.
///
/// Works in a forked child. Not for signal handlers.
struct per_thread_storage {
    template <std::size_t N>
    class cells {
    public:
        cells() noexcept {} // not defaulted, so that the gap is never zeroed
        cells(const cells&) = delete;
        cells& operator=(const cells&) = delete;
        ~cells() { delete guests_.load(std::memory_order_acquire); }

        [[gnu::always_inline]] void add(std::size_t index, std::int64_t n) noexcept {
            const detail::thread_key key = detail::this_thread_key();
            if (key == host_key_) [[likely]]
                return host_.add(index, n);
            const table* guests = guests_.load(std::memory_order_acquire);
            auto* guest = guests ? guests->first_for(key) : nullptr;
            if (!guest || guest->key != key) [[unlikely]]
                return add_slowly(key, index, n);
            guest->counts.add(index, n);
        }

        [[nodiscard]] std::array<std::int64_t, N> read() const noexcept {
            std::array<std::int64_t, N> totals = host_.read();
            if (const table* guests = guests_.load(std::memory_order_acquire))
                guests->add_to(totals);
            if (spilled_.load(std::memory_order_relaxed)) [[unlikely]]
                detail::add_each(totals, spill_.read());
            return totals;
        }

    private:
        using table = detail::guest_table<N>;

        /// A thread's first add, and those of one that shares its bucket with an earlier thread.
        [[gnu::noinline]] void add_slowly(detail::thread_key key, std::size_t index,
                                          std::int64_t n) noexcept {
            table* guests = guests_.load(std::memory_order_acquire);
            if (!guests) {
                auto* fresh = new (std::nothrow) table;
                if (guests_.compare_exchange_strong(guests, fresh))
                    guests = fresh;
                else
                    delete fresh;
            }
            if (auto* guest = guests ? guests->find_or_admit(key) : nullptr)
                return guest->counts.add(index, n);
            spilled_.store(true, std::memory_order_relaxed);
            spill_[index].fetch_add(n, std::memory_order_relaxed);
        }

        detail::thread_key host_key_ = detail::this_thread_key();
        std::atomic<table*> guests_{nullptr};
        std::atomic<bool> spilled_{false};
        detail::cache_gap gap_;
        detail::thread_counts<N> host_;
        detail::atomic_counts<N> spill_; // keeps a thread exact that gets no memory for a block
    };
};
static_assert(storage_policy<per_thread_storage>);

} // namespace icemetrics
