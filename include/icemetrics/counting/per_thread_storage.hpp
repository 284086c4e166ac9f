#pragma once

#include <icemetrics/counting/atomic_storage.hpp>
#include <icemetrics/counting/storage.hpp>
#include <icemetrics/counting/thread_key.hpp>
#include <icemetrics/support/integers.hpp>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <new>
#include <utility>

namespace icemetrics {
namespace detail {

/// Keeps what one thread writes off the cache lines that others read. Two lines, since x86
/// fetches them in pairs. Padding, not `alignas`: an over-aligned allocation is much slower.
struct cache_gap {
    cache_gap() noexcept {} // not defaulted, so that the bytes are never zeroed
    std::array<std::byte, 128> unused;
};

/// N counts that one thread writes and any thread reads.
template <std::size_t N>
class single_writer_counts {
public:
    // A load and a store are enough, as nobody else writes; they are atomic only for the readers.
    void add(std::size_t index, std::int64_t n) noexcept {
        std::atomic<std::int64_t>& count = counts_[index];
        count.store(wrapping_add(count.load(std::memory_order_relaxed), n),
                    std::memory_order_relaxed);
    }

    void add_to(std::array<std::int64_t, N>& totals) const noexcept {
        for (std::size_t i = 0; i < N; ++i)
            totals[i] = wrapping_add(totals[i], counts_[i].load(std::memory_order_relaxed));
    }

private:
    std::array<std::atomic<std::int64_t>, N> counts_{};
};

/// The counts of the threads that joined in: a hash table by thread key that only grows.
template <std::size_t N>
class guest_table {
public:
    struct guest {
        explicit guest(thread_key owner) noexcept : key(owner) {}

        thread_key key;
        guest* next = nullptr; // fixed before the guest is published
        cache_gap before;
        single_writer_counts<N> counts;
        cache_gap after;
    };

    guest_table() = default;
    guest_table(const guest_table&) = delete;
    guest_table& operator=(const guest_table&) = delete;

    ~guest_table() {
        for_each([](const guest* each) { delete each; });
    }

    [[nodiscard]] guest* find(thread_key key) const noexcept {
        guest* each = buckets_[bucket_of(key)].load(std::memory_order_acquire);
        while (each && each->key != key) [[unlikely]]
            each = each->next;
        return each;
    }

    /// Only the thread that has `key` calls this, so no key is entered twice. Null without memory.
    guest* admit(thread_key key) noexcept {
        auto* fresh = new (std::nothrow) guest{key};
        if (!fresh) return nullptr;
        std::atomic<guest*>& head = buckets_[bucket_of(key)];
        while (!head.compare_exchange_weak(fresh->next, fresh, std::memory_order_acq_rel)) {
        }
        return fresh;
    }

    void add_to(std::array<std::int64_t, N>& totals) const noexcept {
        for_each([&](const guest* each) { each->counts.add_to(totals); });
    }

private:
    static constexpr int bucket_bits = 7;

    // Keys are addresses a stack's size apart; Fibonacci hashing spreads such a series evenly.
    static std::size_t bucket_of(thread_key key) noexcept {
        return static_cast<std::size_t>((key * std::uint64_t{0x9E3779B97F4A7C15}) >>
                                        (64 - bucket_bits));
    }

    void for_each(auto visit) const noexcept {
        for (const std::atomic<guest*>& head : buckets_)
            for (const guest* each = head.load(std::memory_order_acquire); each;)
                visit(std::exchange(each, each->next));
    }

    std::array<std::atomic<guest*>, 1U << bucket_bits> buckets_{};
};

} // namespace detail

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
        cells() = default;
        cells(const cells&) = delete;
        cells& operator=(const cells&) = delete;
        ~cells() { delete guests_.load(std::memory_order_acquire); }

        void add(std::size_t index, std::int64_t n) noexcept {
            const detail::thread_key key = detail::this_thread_key();
            if (key == host_key_) [[likely]]
                return host_.add(index, n);
            if (const table* guests = guests_.load(std::memory_order_acquire)) [[likely]]
                if (auto* guest = guests->find(key)) [[likely]]
                    return guest->counts.add(index, n);
            add_first(key, index, n);
        }

        [[nodiscard]] std::array<std::int64_t, N> read() const noexcept {
            std::array<std::int64_t, N> totals{};
            host_.add_to(totals);
            if (const table* guests = guests_.load(std::memory_order_acquire))
                guests->add_to(totals);
            if (spilled_.load(std::memory_order_relaxed)) [[unlikely]] {
                const auto spill = spill_.read();
                for (std::size_t i = 0; i < N; ++i)
                    totals[i] = detail::wrapping_add(totals[i], spill[i]);
            }
            return totals;
        }

    private:
        using table = detail::guest_table<N>;

        /// At least the size of a `cache_gap`.
        static constexpr std::size_t spill_size = N < 16 ? 16 : N;

        [[gnu::cold, gnu::noinline]] void add_first(detail::thread_key key, std::size_t index,
                                                    std::int64_t n) noexcept {
            table* guests = guests_.load(std::memory_order_acquire);
            if (!guests) {
                auto* fresh = new (std::nothrow) table;
                if (guests_.compare_exchange_strong(guests, fresh, std::memory_order_acq_rel))
                    guests = fresh;
                else
                    delete fresh;
            }
            if (auto* guest = guests ? guests->admit(key) : nullptr)
                return guest->counts.add(index, n);
            spilled_.store(true, std::memory_order_relaxed);
            spill_.add(index, n);
        }

        detail::thread_key host_key_ = detail::this_thread_key();
        std::atomic<table*> guests_{nullptr};
        std::atomic<bool> spilled_{false};
        // Keeps counts exact for a thread that gets no memory for a block. Otherwise untouched,
        // it is also the gap between the fields that all threads read and the host's writes.
        atomic_storage::cells<spill_size> spill_;
        detail::single_writer_counts<N> host_;
    };
};
static_assert(storage_policy<per_thread_storage>);

} // namespace icemetrics
