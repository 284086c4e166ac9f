#pragma once

#include <icemetrics/support/error_handler.hpp>

#include <atomic>
#include <chrono>
#include <cstddef>
#include <thread>

namespace icemetrics::detail {

/// Counts the calls that are inside a reporter, and decides which thread closes it. It has no
/// lock, which a forked child could find held.
class close_gate {
public:
    /// One call on this thread's stack. A reporter may close its own context from within it.
    class call {
    public:
        explicit call(const close_gate& through) noexcept : gate_(&through), outer_(innermost()) {
            innermost() = this;
        }

        call(const call&) = delete;
        call& operator=(const call&) = delete;
        ~call() { innermost() = outer_; }

        /// Whether this thread called `close` meanwhile, which has been put off until now.
        [[nodiscard]] bool owes_close() const noexcept { return owes_close_; }

    private:
        friend close_gate;

        static call*& innermost() noexcept {
            static constinit thread_local call* latest = nullptr;
            return latest;
        }

        const close_gate* gate_;
        call* outer_;
        bool owes_close_ = false;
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
        call* outermost = nullptr;
        for (call* each = call::innermost(); each; each = each->outer_)
            if (each->gate_ == this) outermost = each;
        if (outermost) outermost->owes_close_ = true;
        return outermost == nullptr;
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

    std::atomic<std::size_t> state_{0};
};

} // namespace icemetrics::detail
