// Ends, flushes, closes and forks in a seeded random order, with the books checked afterwards.
#include "common.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <random>

namespace {

struct tally {
    std::atomic<std::uint64_t>* delivered;

    void report(const im::scan_report&) const {
        std::this_thread::yield();
        ++*delivered;
    }
};

using queueing = im::context<im::per_thread_storage, im::background_reporter<tally>>;

/// Whether a forked child does `work` and exits, and `work` gives true.
bool succeeds_in_child(auto work) {
    const pid_t child = fork();
    if (child == 0) {
        alarm(30);
        _exit(work() ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    return status == 0;
}

} // namespace

TEST_CASE("finish, flush, close and fork at random leave the books balanced") {
    for (unsigned seed = 0; seed < 25; ++seed) {
        CAPTURE(seed);
        std::atomic<std::uint64_t> delivered{0}, finished{0}, faults{0};
        const queueing metrics{im::background_reporter{
            tally{&delivered}, {.max_reports = 4 + 8 * (seed % 3), .workers = 1 + seed % 2}}};
        const std::uint64_t errors_before = im::error_count();
        const auto finish = [&] {
            metrics.table("t").start_scan().finish([] { return im::scan_info{}; });
        };

        const auto act = [&](unsigned stream) {
            std::mt19937 random{stream};
            for (int step = 0; step < 100; ++step) {
                const auto choice = random() % 200;
                if (choice < 2) {
                    metrics.close();
                    faults += metrics.reporter().stats().pending != 0;
                } else if (choice < 20) {
                    const im::delivery_stats before = metrics.reporter().stats();
                    faults += !metrics.flush(1min) || delivered < before.accepted - before.dropped;
                } else if (choice < 22) {
                    faults += !succeeds_in_child([&] {
                        const std::uint64_t at_fork = im::error_count();
                        finish();
                        metrics.flush(1h);
                        metrics.close();
                        return im::error_count() == at_fork + 1;
                    });
                } else {
                    finish();
                    ++finished;
                }
            }
        };
        std::array threads{std::thread{act, 3 * seed}, std::thread{act, 3 * seed + 1},
                           std::thread{act, 3 * seed + 2}};
        for (std::thread& thread : threads) thread.join();
        metrics.close();

        CHECK(faults == 0);
        CHECK(books_of(metrics.reporter())[0] == delivered);
        CHECK(delivered + (im::error_count() - errors_before) == finished);
    }
}

TEST_CASE("a forked child ends a scan that a thread of its parent was adding to by name") {
    const im::context<im::per_thread_storage, im::noop_reporter> metrics;
    for (int i = 0; i < 32; ++i) static_cast<void>(metrics.declare_counter(std::to_string(i)));
    const auto beyond_the_cells = metrics.declare_counter("33rd");
    const im::in_memory_reporter memory;
    const auto scan = metrics.table("t").start_scan(memory);
    const auto commit = metrics.table("t").start_commit(memory);
    std::atomic<bool> done{false};
    scan.add("first");
    std::thread adding{[&] {
        for (unsigned i = 0; !done; ++i) {
            scan.add("name " + std::to_string(i % 1000));
            scan.add(beyond_the_cells);
            commit.set("staged", i);
            commit.set(im::commit_metric::added_records, i);
        }
    }};
    for (int round = 0; round < 30; ++round)
        CHECK(succeeds_in_child([&] {
            scan.add("first");
            commit.set(im::commit_metric::added_records, 5);
            const bool counted =
                scan.so_far()["first"] == 2 && commit.so_far()["added-records"] == 5;
            commit.discard();
            scan.finish([] { return im::scan_info{}; });
            return counted && memory.size() == 1;
        }));
    done = true;
    adding.join();
}
