#pragma once

#include <icemetrics/support/error_handler.hpp>

#include <chrono>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace icemetrics::detail {

/// Tells the error handler of lost reports: the first at once, then a total every 30 seconds at
/// most. Thread-safe; the handler is called with no lock held.
class warning_summary {
public:
    /// `fate` completes "3 reports ...".
    warning_summary(const char* where, const char* fate) noexcept : where_(where), fate_(fate) {}

    void add(std::uint64_t reports, std::string_view cause) noexcept {
        guarded(where_, [&] {
            const std::lock_guard lock{mutex_};
            untold_ += reports;
            if (reports > 0) latest_cause_ = cause;
        });
    }

    void tell_if_due() noexcept { tell(interval); }
    void tell_now() noexcept { tell(clock::duration::zero()); }

private:
    using clock = std::chrono::steady_clock;
    static constexpr std::chrono::seconds interval{30};

    void tell(clock::duration quiet_for) noexcept {
        guarded(where_, [&] {
            std::unique_lock lock{mutex_};
            if (untold_ == 0 || (told_at_ && clock::now() - *told_at_ < quiet_for)) return;
            const std::uint64_t reports = std::exchange(untold_, 0);
            const std::string message = std::to_string(reports) + (told_at_ ? " more" : "") +
                                        (reports == 1 ? " report " : " reports ") + fate_ + ": " +
                                        latest_cause_;
            told_at_ = clock::now();
            lock.unlock();
            raise_error(where_, message);
        });
    }

    const char* where_;
    const char* fate_;
    std::mutex mutex_;
    std::uint64_t untold_ = 0;
    std::string latest_cause_;
    std::optional<clock::time_point> told_at_;
};

} // namespace icemetrics::detail
