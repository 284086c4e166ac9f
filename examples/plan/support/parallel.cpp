#include "support/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <future>
#include <vector>

namespace plan {

void parallel_for(std::size_t count, unsigned threads,
                  const std::function<void(std::size_t)>& job) {
    std::atomic<std::size_t> next{0};
    std::vector<std::exception_ptr> failures(count);
    const auto work = [&] {
        for (std::size_t i = next++; i < count; i = next++) {
            try {
                job(i);
            } catch (...) {
                failures[i] = std::current_exception();
                next = count;
            }
        }
    };
    {
        std::vector<std::future<void>> pool; // joins when it ends
        while (pool.size() + 1 < std::min<std::size_t>(threads, count))
            pool.push_back(std::async(std::launch::async, work));
        work();
    }
    for (const auto& failure : failures)
        if (failure) std::rethrow_exception(failure);
}

} // namespace plan
