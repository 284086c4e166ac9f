#include "failing_new.hpp"

#include <atomic>
#include <cstdlib>
#include <new>

namespace {
std::atomic<std::int64_t> successes_left{INT64_MAX};
std::atomic<bool> keeps_failing{false};
std::atomic<std::size_t> bytes_so_far{0};
std::atomic<std::size_t> calls_so_far{0};
} // namespace

void harness::fail_allocation(std::int64_t successes, bool for_good) noexcept {
    keeps_failing = for_good;
    successes_left = successes;
}

bool harness::restore_allocations() noexcept {
    return successes_left.exchange(INT64_MAX) < 0;
}

std::size_t harness::bytes_allocated() noexcept {
    return bytes_so_far;
}

std::size_t harness::allocation_count() noexcept {
    return calls_so_far;
}

void* operator new(std::size_t size) {
    const std::int64_t left = successes_left--;
    if (left == 0 || (left < 0 && keeps_failing)) throw std::bad_alloc{};
    bytes_so_far += size;
    ++calls_so_far;
    return std::malloc(size == 0 ? 1 : size);
}

void operator delete(void* memory) noexcept {
    std::free(memory);
}

void operator delete(void* memory, std::size_t) noexcept {
    std::free(memory);
}
