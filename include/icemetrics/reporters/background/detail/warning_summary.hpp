#pragma once

#include <icemetrics/support/detail/named_list.hpp>
#include <icemetrics/support/error_handler.hpp>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

namespace icemetrics::detail {

/// Counts lost reports, and tells the error handler of them by cause: the first at once, then a
/// total every 30 seconds at most. Thread-safe; the handler is called with no lock held.
class warning_summary {
public:
    /// `fate` completes "3 reports ...".
    warning_summary(const char* where, const char* fate) noexcept : where_(where), fate_(fate) {}

    void add(std::uint64_t reports, std::string_view cause) noexcept {
        if (reports == 0) return;
        count_errors(reports);
        const std::lock_guard lock{mutex_};
        untold_ += reports;
        if (causes_.entries().size() < most_causes || causes_.find(cause))
            try_to([&] { causes_[cause] += reports; });
    }

    void tell_if_due() noexcept { tell(interval); }
    void tell_now() noexcept { tell(clock::duration::zero()); }

private:
    using clock = std::chrono::steady_clock;
    static constexpr std::chrono::seconds interval{30};
    static constexpr std::size_t most_causes = 4;

    void tell(clock::duration quiet_for) noexcept {
        guarded(where_, [&] {
            std::unique_lock lock{mutex_};
            if (untold_ == 0 || (told_at_ && clock::now() - *told_at_ < quiet_for)) return;
            const std::string message = std::to_string(untold_) + (told_at_ ? " more" : "") +
                                        (untold_ == 1 ? " report " : " reports ") + fate_ + ": " +
                                        causes();
            untold_ = 0;
            causes_ = {};
            told_at_ = clock::now();
            lock.unlock();
            tell_handler(where_, message);
        });
    }

    /// "HTTP 500", or "HTTP 500 (2); HTTP 403 (1)".
    [[nodiscard]] std::string causes() const {
        std::string text;
        std::uint64_t others = untold_;
        const auto list = [&](std::string_view cause, std::uint64_t reports) {
            text.append(text.empty() ? "" : "; ").append(cause);
            if (reports < untold_) text.append(" (").append(std::to_string(reports)) += ')';
            others -= reports;
        };
        for (const auto& [cause, reports] : causes_.entries()) list(cause, reports);
        if (others > 0) list(text.empty() ? "out of memory" : "other causes", others);
        return text;
    }

    const char* where_;
    const char* fate_;
    std::mutex mutex_;
    std::uint64_t untold_ = 0;
    named_list<std::uint64_t> causes_; // of the untold, as far as there is room
    std::optional<clock::time_point> told_at_;
};

} // namespace icemetrics::detail
