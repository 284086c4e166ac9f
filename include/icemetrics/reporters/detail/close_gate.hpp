#pragma once

#include <icemetrics/support/detail/thread_key.hpp>
#include <icemetrics/support/error_handler.hpp>

#include <array>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <thread>

namespace icemetrics::detail {

/// Counts the calls that are inside a reporter, and decides which thread closes it. It has no
/// lock, which a forked child could find held.
class close_gate {
public:
    /// Notes which thread a call began on, since a reporter may close its own context from within
    /// it. The note is in the gate and not in the thread, because a fiber may end the call on
    /// another. If the notes are all taken, such a `close` only waits in vain first.
    class call {
    public:
        explicit call(close_gate& through) noexcept {
            const thread_key key = this_thread_key();
            if (through.note_of(key)) return; // an outer call has one
            for (std::atomic<thread_key>& note : through.callers_) {
                thread_key free = 0;
                if (!note.compare_exchange_strong(free, key)) continue;
                note_ = &note;
                return;
            }
        }

        call(const call&) = delete;
        call& operator=(const call&) = delete;

        /// Call once. True if its thread called `close` meanwhile, which was put off until now.
        [[nodiscard]] bool end() noexcept { return note_ && note_->exchange(0) == owes_close; }

    private:
        std::atomic<thread_key>* note_ = nullptr;
    };

    [[nodiscard]] bool is_shut() const noexcept { return has(shut); }
    [[nodiscard]] bool was_used() const noexcept { return has(used); }

    void mark_used() noexcept {
        if (!was_used()) state_.fetch_or(used, std::memory_order_relaxed);
    }

    /// False once it is shut.
    bool enter() noexcept {
        std::size_t state = state_.load(std::memory_order_relaxed);
        while (!(state & shut))
            if (state_.compare_exchange_weak(state, state + one_call)) return true;
        return false;
    }

    /// True if the closing has been left to this call.
    bool leave() noexcept {
        const std::size_t state = state_.fetch_sub(one_call);
        return (state & left_to_last_call) && state / one_call == 1;
    }

    /// True if the caller is to close now: it is the first, and is not itself within a call.
    bool shut_out() noexcept {
        if (state_.fetch_or(shut) & shut) return false;
        thread_key key = this_thread_key();
        std::atomic<thread_key>* note = note_of(key);
        return !note || !note->compare_exchange_strong(key, owes_close);
    }

    /// The wait has an end, since a forked child counts the calls of threads that it has not got.
    void wait_for_calls(std::chrono::milliseconds patience) const noexcept {
        const auto end = std::chrono::steady_clock::now() + patience;
        while (state_.load() >= one_call && std::chrono::steady_clock::now() < end)
            std::this_thread::sleep_for(std::chrono::microseconds{100});
    }

    /// False if no call is left, so that the closing is the caller's after all.
    bool leave_to_last_call() noexcept { return state_.fetch_or(left_to_last_call) >= one_call; }

    [[gnu::cold]] void tell_of_late_report() noexcept {
        if (!has(told) && !(state_.fetch_or(told, std::memory_order_relaxed) & told))
            raise_error("reporter", "a report came after close, and is lost, as later ones are");
    }

private:
    static constexpr std::size_t shut = 1, used = 2, told = 4, left_to_last_call = 8, one_call = 16;

    [[nodiscard]] bool has(std::size_t flag) const noexcept {
        return (state_.load(std::memory_order_relaxed) & flag) != 0;
    }

    std::atomic<thread_key>* note_of(thread_key key) noexcept {
        for (std::atomic<thread_key>& note : callers_)
            if (note.load(std::memory_order_relaxed) == key) return &note;
        return nullptr;
    }

    static constexpr thread_key owes_close = ~thread_key{0};

    std::atomic<std::size_t> state_{0};
    std::array<std::atomic<thread_key>, 16> callers_{};
};

} // namespace icemetrics::detail
