#pragma once

#include <cstddef>
#include <functional>

namespace plan {

/// Calls `job(0)` to `job(count - 1)` on up to `threads` threads, the caller's among them.
/// A job that throws stops the rest from starting, and the earliest job's exception is rethrown.
void parallel_for(std::size_t count, unsigned threads, const std::function<void(std::size_t)>& job);

} // namespace plan
