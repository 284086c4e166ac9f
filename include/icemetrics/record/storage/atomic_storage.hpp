#pragma once

#include <icemetrics/record/storage/detail/count_arrays.hpp>
#include <icemetrics/record/storage/storage.hpp>

#include <cstddef>

namespace icemetrics {

/// One word a counter, shared by all threads: the least memory, and the slowest under contention.
///
/// A read includes every `add` that happens before it, such as those of a joined thread. While
/// writers run, two counters of one read need not agree with each other.
struct atomic_storage {
    template <std::size_t N>
    using cells = detail::atomic_counts<N>;
};
static_assert(storage_policy<atomic_storage>);

} // namespace icemetrics
