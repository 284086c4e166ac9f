#pragma once

#include "harness.hpp"

#include <algorithm>
#include <chrono>
#include <concepts>
#include <cstdint>
#include <latch>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace bench {

/// What the workers of a multi-threaded benchmark count on. The thread that made it stays alive,
/// so that no worker inherits its id.
template <std::default_initializable Counts>
class made_elsewhere {
public:
    static const Counts& get() { return *current; }

    /// Registers `run`, with fresh counts for each repetition.
    static auto* benchmark(const char* name, void (*run)(benchmark::State&)) {
        return benchmark::RegisterBenchmark(name, run)
            ->Setup([](const benchmark::State&) { current_owner = std::make_unique<owner>(); })
            ->Teardown([](const benchmark::State&) { current_owner.reset(); });
    }

private:
    struct owner {
        owner() { started.wait(); }
        ~owner() { done.count_down(); }

        std::latch started{1};
        std::latch done{1};
        std::jthread thread{[this] {
            const Counts counts;
            current = &counts;
            started.count_down();
            done.wait();
        }};
    };

    static inline const Counts* current = nullptr;
    static inline std::unique_ptr<owner> current_owner;
};

struct live_scan {
    im::scan<looked_at<im::per_thread_storage>> scan =
        looked_at<im::per_thread_storage>{}.table("t").start_scan();
};

/// So many live workers do `work()`, which is `each` operations, one after the other. Gives the
/// nanoseconds of one, on average. Taking turns keeps the number of cores out of the figure.
double in_turns(std::int64_t workers, std::int64_t each, std::invocable auto work) {
    std::latch warmed_up{workers};
    std::latch finished{workers};
    std::mutex turn;
    std::chrono::duration<double, std::nano> total{};
    std::vector<std::thread> threads(static_cast<std::size_t>(workers));
    for (std::thread& thread : threads)
        thread = std::thread{[&] {
            work();
            warmed_up.arrive_and_wait();
            {
                const std::lock_guard lock{turn};
                auto fastest = decltype(total)::max();
                for (int round = 0; round < 5; ++round) {
                    const auto start = std::chrono::steady_clock::now();
                    work();
                    fastest = std::min<decltype(total)>(fastest,
                                                        std::chrono::steady_clock::now() - start);
                }
                total += fastest;
            }
            finished.arrive_and_wait();
        }};
    for (std::thread& thread : threads) thread.join();
    return total.count() / static_cast<double>(workers * each);
}

} // namespace bench
