#pragma once

#include <cstddef>

// A program that links allocations.cpp has its global operator new replaced.
namespace harness {

struct allocated {
    std::size_t calls = 0;
    std::size_t bytes = 0;
};

/// What this thread has allocated so far.
allocated allocations() noexcept;

/// While set, this thread's allocations fail.
void refuse_allocations(bool refuse) noexcept;

template <class Work>
allocated allocations_of(Work work) {
    const allocated before = allocations();
    work();
    return {allocations().calls - before.calls, allocations().bytes - before.bytes};
}

} // namespace harness
