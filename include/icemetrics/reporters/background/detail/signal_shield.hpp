#pragma once

#include <initializer_list>

#if defined(__unix__) || defined(__APPLE__)
#include <pthread.h>
#include <signal.h>
#endif

namespace icemetrics::detail {

/// Threads started while this lives take no signal but those of their own faults. The host's
/// signals then go to the host's threads, and a closed socket's SIGPIPE ends nothing.
class signal_shield {
public:
    signal_shield(const signal_shield&) = delete;
    signal_shield& operator=(const signal_shield&) = delete;

#if defined(__unix__) || defined(__APPLE__)
    signal_shield() noexcept {
        sigset_t blocked;
        sigfillset(&blocked);
        for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGABRT})
            sigdelset(&blocked, fault);
        pthread_sigmask(SIG_BLOCK, &blocked, &before_);
    }

    ~signal_shield() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

private:
    sigset_t before_{};
#else
    signal_shield() = default;
#endif
};

} // namespace icemetrics::detail
