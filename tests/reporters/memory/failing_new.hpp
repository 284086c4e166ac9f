#pragma once

#include <cstddef>
#include <cstdint>

// A program that links failing_new.cpp has its global operator new replaced, on every thread.
namespace harness {

/// After `successes` more allocations the next one fails, and with `for_good` all after it too.
void fail_allocation(std::int64_t successes, bool for_good) noexcept;

/// Lets allocations succeed again. True if one has failed meanwhile.
bool restore_allocations() noexcept;

/// All that has been allocated so far, whether or not it has been freed.
std::size_t bytes_allocated() noexcept;

std::size_t allocation_count() noexcept;

} // namespace harness
