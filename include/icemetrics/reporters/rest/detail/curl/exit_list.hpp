#pragma once

#include <icemetrics/reporters/background/detail/delivery_service.hpp>
#include <icemetrics/reporters/background/detail/process_mark.hpp>
#include <icemetrics/support/deadline.hpp>

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <vector>

namespace icemetrics::detail {

/// Closes, at `exit`, the services that are still open.
///
/// OpenSSL frees itself in an exit handler that it installs when libcurl is initialised. A static
/// holder that is older than that, or a reporter that is never destroyed, would still be sending
/// by then. This list's handler is installed later, and so runs earlier.
class exit_list {
public:
    static void add(const std::shared_ptr<delivery_service>& service) {
        exit_list& list = of_this_process();
        const std::lock_guard lock{list.mutex_};
        std::erase_if(list.services_, [](const auto& each) { return each.service.expired(); });
        list.services_.push_back({service});
    }

private:
    struct entry {
        std::weak_ptr<delivery_service> service;
        deadline::clock::time_point until{};
    };

    static std::atomic<exit_list*>& latest() noexcept {
        static constinit std::atomic<exit_list*> list{nullptr};
        return list;
    }

    /// A forked child starts a list of its own, since its parent's may be locked. None is freed.
    static exit_list& of_this_process() {
        exit_list* list = latest().load();
        if (list && !list->process_.is_inherited()) return *list;
        auto fresh = std::make_unique<exit_list>();
        fresh->parents_ = list;
        if (!latest().compare_exchange_strong(list, fresh.get())) return *list;
        if (!list) std::atexit(&close_all);
        return *fresh.release();
    }

    static void close_all() noexcept {
        exit_list& list = *latest().load();
        if (list.process_.is_inherited()) return;
        std::unique_lock lock{list.mutex_};
        auto services = std::move(list.services_);
        lock.unlock();

        // All timeouts run from now, since the workers of all go on while one is waited for.
        for (entry& each : services)
            if (const auto service = each.service.lock()) each.until = service->closing_deadline();
        for (const entry& each : services)
            if (const auto service = each.service.lock()) service->close(each.until);

        // A request that was cancelled late must still be out of the TLS library before that goes.
        const deadline cancelled = std::chrono::milliseconds{200};
        for (const entry& each : services)
            if (const auto service = each.service.lock()) service->flush(cancelled);
    }

    process_mark process_;
    exit_list* parents_ = nullptr; // keeps it reachable for leak checkers
    std::mutex mutex_;
    std::vector<entry> services_;
};

} // namespace icemetrics::detail
