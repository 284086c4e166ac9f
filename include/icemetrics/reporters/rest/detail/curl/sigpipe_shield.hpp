#pragma once

#ifdef __unix__
#include <pthread.h>
#include <signal.h>
#endif

#include <cerrno>
#include <ctime>

namespace icemetrics::detail {

/// Swallows a SIGPIPE that this thread raises while it lives, and touches nothing of the
/// process's. A TLS library writes to sockets that the peer may have reset, even to say goodbye,
/// and libcurl does not always shield that. On Apple's systems it sets `SO_NOSIGPIPE`.
class [[maybe_unused]] sigpipe_shield {
public:
    sigpipe_shield(const sigpipe_shield&) = delete;
    sigpipe_shield& operator=(const sigpipe_shield&) = delete;

#ifdef __unix__
    sigpipe_shield() noexcept {
        sigemptyset(&sigpipe_);
        sigaddset(&sigpipe_, SIGPIPE);
        pthread_sigmask(SIG_BLOCK, &sigpipe_, &before_);
        sigset_t pending;
        was_pending_ = sigpending(&pending) == 0 && sigismember(&pending, SIGPIPE) == 1;
    }

    ~sigpipe_shield() {
        const std::timespec at_once{};
        while (!was_pending_ && sigtimedwait(&sigpipe_, nullptr, &at_once) < 0 && errno == EINTR) {
        }
        pthread_sigmask(SIG_SETMASK, &before_, nullptr);
    }

private:
    sigset_t sigpipe_{};
    sigset_t before_{};
    bool was_pending_ = false; // and so is the host's
#else
    sigpipe_shield() = default;
#endif
};

} // namespace icemetrics::detail
