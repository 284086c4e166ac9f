#pragma once

#include <cstdint>

#if defined(__GNUC__) && defined(__linux__) && defined(__x86_64__) && defined(__LP64__)
#define ICEMETRICS_READ_THREAD_POINTER "mov {%%fs:0, %0|%0, QWORD PTR fs:0}"
#elif defined(__GNUC__) && defined(__linux__) && defined(__aarch64__)
#define ICEMETRICS_READ_THREAD_POINTER "mrs %0, tpidr_el0"
#else
#include <cstring>
#include <thread>
#endif

namespace icemetrics::detail {

/// Differs between any two live threads, and is the same in every shared library of the process.
/// A dead thread's key may go to a new thread.
using thread_key = std::uintptr_t;

/// The address of the thread's control block, in one instruction. No `thread_local` is involved,
/// so a shared library pays no `__tls_get_addr`, and nothing is left to run at thread exit.
inline thread_key this_thread_key() noexcept {
    thread_key key = 0;
#ifdef ICEMETRICS_READ_THREAD_POINTER
    // Volatile: a fiber may resume on another thread, so an earlier read must not be reused.
    __asm__ volatile(ICEMETRICS_READ_THREAD_POINTER : "=r"(key));
#else
    const std::thread::id id = std::this_thread::get_id();
    static_assert(sizeof id <= sizeof key);
    std::memcpy(&key, &id, sizeof id);
#endif
    return key;
}

} // namespace icemetrics::detail

#undef ICEMETRICS_READ_THREAD_POINTER
