#pragma once

#include <icemetrics/record/storage/detail/per_thread_cells.hpp>
#include <icemetrics/record/storage/storage.hpp>

#include <cstddef>

namespace icemetrics {

/// A block of counts for each thread, summed on read: `add` has no locked instruction, and
/// threads share no cache line. Reads are as exact as `atomic_storage`'s.
///
/// The blocks belong to the cells and die with them. Threads hold nothing, so it does not matter
/// when a thread exits, what it runs on the way out, or which shared library it counted from. A
/// thread that inherits a dead one's key carries on in its block. The thread that made the cells
/// has its block inline; any other allocates one at its first `add`, which takes no lock either.
///
/// Works in a forked child. Not for signal handlers.
struct per_thread_storage {
    template <std::size_t N>
    using cells = detail::per_thread_cells<N>;
};
static_assert(storage_policy<per_thread_storage>);

} // namespace icemetrics
