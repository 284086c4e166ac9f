#pragma once

#include <atomic>
#include <concepts>
#include <new>
#include <type_traits>

namespace icemetrics::detail {

/// What `slot` owns: a new `Made` if nobody has put one there. Takes no lock. Null without memory.
template <class Made = void, class T>
T* made_once(std::atomic<T*>& slot) {
    T* held = slot.load(std::memory_order_acquire);
    if (held) return held;
    T* fresh = new (std::nothrow) std::conditional_t<std::same_as<Made, void>, T, Made>{};
    if (slot.compare_exchange_strong(held, fresh)) return fresh;
    delete fresh;
    return held;
}

} // namespace icemetrics::detail
