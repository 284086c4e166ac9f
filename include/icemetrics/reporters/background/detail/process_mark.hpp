#pragma once

#include <atomic>

#if defined(__unix__) || defined(__APPLE__)
#include <pthread.h>
#endif

namespace icemetrics::detail {

/// Tells the process that made it from a forked child, for the cost of one load. A child has the
/// parent's memory, with its queues and held locks, but none of its other threads.
class process_mark {
public:
    process_mark() noexcept {
#if defined(__unix__) || defined(__APPLE__)
        [[maybe_unused]] static const int watching = pthread_atfork(
            nullptr, nullptr, [] { forks().fetch_add(1, std::memory_order_relaxed); });
#endif
    }

    [[nodiscard]] bool is_inherited() const noexcept {
        return forks_->load(std::memory_order_relaxed) != made_at_;
    }

private:
    static std::atomic<unsigned>& forks() noexcept {
        static constinit std::atomic<unsigned> count{0};
        return count;
    }

    // By address, since each shared library may have a count of its own.
    const std::atomic<unsigned>* forks_ = &forks();
    unsigned made_at_ = forks_->load(std::memory_order_relaxed);
};

} // namespace icemetrics::detail
