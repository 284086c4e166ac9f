#pragma once

#include <icemetrics/support/detail/growing_list.hpp>

#include <atomic>
#include <concepts>
#include <cstdint>

namespace icemetrics::detail {

/// A note that a timing is running, so that the end of its operation can count it. Whichever of
/// the two stops it first records it.
template <class Timer>
class timing_note {
public:
    /// Hands the note back. False if the end of the operation has taken it.
    bool withdraw() noexcept { return moves(running, free); }

    Timer timer{};
    std::int64_t started = 0; ///< In nanoseconds since the operation did.

private:
    template <class>
    friend class open_timings;

    enum state : std::uint8_t { being_filled, running, free, taken };

    bool moves(state from, state to) noexcept {
        return state_.load(std::memory_order_relaxed) == from &&
               state_.compare_exchange_strong(from, to);
    }

    std::atomic<state> state_{being_filled};
};

/// The timings that are running on one operation. Thread-safe, with no lock. Notes are reused, so
/// there are only as many as have run at once.
template <class Timer>
class open_timings {
    using note = timing_note<Timer>;

public:
    note& open(Timer timer, std::int64_t started) {
        note* mine =
            notes_.find([](note& each) { return each.moves(note::free, note::being_filled); });
        if (!mine) mine = &notes_.emplace();
        mine->timer = timer;
        mine->started = started;
        mine->state_.store(note::running, std::memory_order_release);
        return *mine;
    }

    void take_all(std::invocable<const note&> auto record) noexcept {
        notes_.for_each([&](note& each) {
            if (each.moves(note::running, note::taken)) record(each);
        });
    }

private:
    growing_list<note> notes_;
};

} // namespace icemetrics::detail
