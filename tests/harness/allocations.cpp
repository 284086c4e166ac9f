#include "allocations.hpp"

#include <cstdlib>
#include <new>

namespace {
thread_local harness::allocated so_far;
thread_local bool refusing = false;
} // namespace

harness::allocated harness::allocations() noexcept {
    return so_far;
}

void harness::refuse_allocations(bool refuse) noexcept {
    refusing = refuse;
}

void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
    if (refusing) return nullptr;
    ++so_far.calls;
    so_far.bytes += size;
    return std::malloc(size == 0 ? 1 : size);
}

void* operator new(std::size_t size) {
    if (void* memory = operator new(size, std::nothrow)) return memory;
#ifdef __cpp_exceptions
    throw std::bad_alloc{};
#else
    std::abort();
#endif
}

void operator delete(void* memory) noexcept {
    std::free(memory);
}

void operator delete(void* memory, std::size_t) noexcept {
    std::free(memory);
}
