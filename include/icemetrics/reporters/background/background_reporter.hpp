#pragma once

#include <icemetrics/report/any_report.hpp>
#include <icemetrics/reporters/background/delivery_options.hpp>
#include <icemetrics/reporters/background/detail/delivery_owner.hpp>
#include <icemetrics/reporters/background/detail/delivery_service.hpp>
#include <icemetrics/reporters/background/detail/destination.hpp>
#include <icemetrics/reporters/closing/detail/closing_reporter.hpp>
#include <icemetrics/reporters/reporter.hpp>

#include <chrono>
#include <concepts>
#include <memory>
#include <type_traits>
#include <utility>

namespace icemetrics {

/// Takes a slow reporter off the engine's threads: `report` copies into a bounded queue, and
/// workers call `R`.
///
/// It may be a static object, or still be open at `exit`. In a forked child it drops what it is
/// given, and leaves the parent's reports to the parent. What `R` borrows must outlive a call that
/// overruns `close`.
template <reporter R>
class background_reporter : public detail::delivery_owner {
public:
    background_reporter()
        requires std::default_initializable<R>
        : background_reporter(delivery_options{}, std::in_place) {}

    // A template that excludes this type, which may itself convert to an `R`.
    template <class From = R>
        requires(!std::same_as<std::remove_cvref_t<From>, background_reporter> &&
                 std::convertible_to<From, R>)
    explicit background_reporter(From&& to, delivery_options options = {})
        : background_reporter(std::move(options), std::in_place, std::forward<From>(to)) {}

    /// Builds the reporter in place from `args`, so that it need not move.
    template <class... Args>
        requires std::constructible_from<R, Args...>
    background_reporter(delivery_options options, std::in_place_t, Args&&... args)
        : delivery_owner(detail::delivery_service::start(
              "background reporter", std::make_unique<target>(std::forward<Args>(args)...),
              std::move(options))) {}

    /// Never waits for a delivery. False if the report was dropped, which the error handler may
    /// hear on this thread.
    template <class Report>
        requires(receives<R, Report> && std::constructible_from<any_report, const Report&>)
    bool report(const Report& report) const noexcept {
        if constexpr (std::same_as<Report, any_report>) {
            if (const auto* scan = report.template get<scan_report>()) return offer(*scan);
            if (const auto* commit = report.template get<commit_report>()) return offer(*commit);
            if (const auto* failed = report.template get<failure_report>()) return offer(*failed);
            if (!detail::accepts<R, any_report>) return true;
        }
        return offer(report);
    }

    template <class Report>
    [[nodiscard]] bool wants() const noexcept {
        return service() &&
               (service()->is_inherited() ? receives<R, Report> : detail::wants<Report>(inner()));
    }

    /// Waits for the reports accepted so far; true if none is still pending.
    using delivery_owner::flush;
    /// Delivers until a deadline, or for `close_timeout`; drops the rest and all later reports.
    using delivery_owner::close;
    using delivery_owner::stats;

    /// The workers may be using it.
    [[nodiscard]] R& inner() const noexcept {
        return static_cast<target&>(service()->to()).held.get();
    }

private:
    struct target final : detail::destination {
        template <class... Args>
        explicit target(Args&&... args) : held(std::in_place, std::forward<Args>(args)...) {}

        bool flush(deadline until) noexcept override { return held.flush(until); }
        // A delivery that is still under way has had its time.
        void close() noexcept override { held.close(std::chrono::milliseconds{0}); }

        detail::closing_reporter<R> held;
    };

    template <class Report>
    bool offer(const Report& report) const noexcept {
        return !wants<Report>() || submit(report, &deliver<Report>);
    }

    template <class Report>
    static detail::delivery_outcome deliver(detail::destination& to,
                                            const detail::parcel& queued) noexcept {
        auto& held = static_cast<target&>(to).held;
        bool taken = false;
        if constexpr (std::same_as<Report, any_report>)
            taken = held.report(queued.report);
        else
            taken = held.report(*queued.report.get<Report>());
        return taken ? detail::delivery_outcome::delivered : detail::delivery_outcome::failed;
    }
};

template <reporter R>
background_reporter(R, delivery_options = {}) -> background_reporter<R>;

namespace detail {

template <class R>
inline constexpr bool is_made_of_reporters<background_reporter<R>> = true;

template <class R>
inline constexpr bool guards_its_close<background_reporter<R>> = true;

} // namespace detail
} // namespace icemetrics
