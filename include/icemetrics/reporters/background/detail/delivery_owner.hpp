#pragma once

#include <icemetrics/reporters/background/delivery_options.hpp>
#include <icemetrics/reporters/background/detail/delivery_service.hpp>
#include <icemetrics/reporters/background/detail/exit_list.hpp>
#include <icemetrics/support/deadline.hpp>

#include <memory>
#include <utility>

namespace icemetrics::detail {

/// What every reporter that delivers in the background offers. Thread-safe, and move-only; one
/// that was moved from wants no report.
class delivery_owner {
public:
    /// Waits for the reports accepted before the call. True if none of them is still pending.
    bool flush(deadline until) const noexcept { return !service_ || service_->flush(until); }

    /// Delivers what is pending until the deadline, and drops the rest and all later reports.
    /// A delivery that is stuck by then is left to end by itself. A second call waits for
    /// the first.
    void close(deadline until) const noexcept {
        if (service_) service_->close(until);
    }

    /// The same within `close_timeout`, as the destructor does.
    void close() const noexcept {
        if (service_) close(service_->closing_deadline());
    }

    [[nodiscard]] delivery_stats stats() const noexcept {
        return service_ ? service_->stats() : delivery_stats{};
    }

protected:
    delivery_owner() noexcept = default;

    // Delegates, so that the service is closed if the rest throws.
    explicit delivery_owner(std::shared_ptr<delivery_service> started) : delivery_owner() {
        service_ = std::move(started);
        if (service_) exit_list::add(service_);
    }

    delivery_owner(delivery_owner&&) noexcept = default;

    delivery_owner& operator=(delivery_owner&& other) noexcept {
        const delivery_owner replaced{std::exchange(service_, std::move(other.service_))};
        return *this;
    }

    ~delivery_owner() { close(); }

    /// Null if there is nothing to deliver to.
    [[nodiscard]] delivery_service* service() const noexcept { return service_.get(); }

    /// False if the report was dropped.
    template <class Report>
    bool submit(const Report& report, courier deliver) const noexcept {
        exit_list::notice_this_thread();
        return service_->submit(report, deliver);
    }

private:
    std::shared_ptr<delivery_service> service_;
};

} // namespace icemetrics::detail
