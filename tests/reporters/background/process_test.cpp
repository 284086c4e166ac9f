#include "common.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <optional>

TEST_CASE("a forked child neither hangs nor resends, and tells once of what it drops") {
    const harness::heard_errors errors;
    const gated_reporter slow;
    std::optional<im::background_reporter<gated_reporter>> queue{std::in_place, slow};
    for (int i = 0; i < 3; ++i) queue->report(numbered(i));
    slow.entry->await_arrivals(1);
    std::atomic<bool> done{false};
    std::thread holds_the_lock{[&] {
        while (!done) static_cast<void>(queue->stats());
    }};
    const std::uint64_t errors_before = im::error_count();
    for (int round = 0; round < 20; ++round) {
        const pid_t child = fork();
        if (child == 0) {
            alarm(30);
            const bool as_promised =
                queue->flush(1h) && !queue->report(im::scan_report{}) &&
                errors.messages().size() == 1 && has(errors.messages()[0], "forked child") &&
                !queue->report(im::scan_report{}) && !queue->flush(1h) &&
                im::error_count() == errors_before + 2 &&
                queue->stats() == im::delivery_stats{.accepted = 2, .dropped = 2};
            queue.reset();
            _exit(as_promised && slow.memory.size() == 0 && errors.messages().size() == 1 ? 0 : 1);
        }
        int status = -1;
        waitpid(child, &status, 0);
        CHECK(status == 0);
    }
    done = true;
    holds_the_lock.join();
    slow.entry->open();
    queue.reset();
    CHECK(slow.memory.size() == 3);
}

TEST_CASE("workers leave the host's signals alone") {
    const auto blocks = [](int signal) {
        sigset_t mask;
        pthread_sigmask(SIG_BLOCK, nullptr, &mask);
        return sigismember(&mask, signal) == 1;
    };
    struct probe {
        decltype(blocks) blocked;
        bool report(const im::scan_report&) const {
            return blocked(SIGPIPE) && blocked(SIGTERM) && !blocked(SIGSEGV);
        }
    };
    const im::background_reporter<probe> queue;
    queue.report(numbered(1));
    queue.close();
    CHECK(queue.stats().delivered == 1);
    CHECK_FALSE(blocks(SIGTERM));
}
