#pragma once

#include <icemetrics/report/any_report.hpp>
#include <icemetrics/report/reports.hpp>
#include <icemetrics/reporters/closing/detail/closing_reporter.hpp>
#include <icemetrics/reporters/reporter.hpp>
#include <icemetrics/support/deadline.hpp>

#include <concepts>
#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

namespace icemetrics {
namespace detail {

template <class Report>
using tag = std::type_identity<Report>;

class erased_reporter {
public:
    virtual bool report(const scan_report&) noexcept = 0;
    virtual bool report(const commit_report&) noexcept = 0;
    virtual bool report(const failure_report&) noexcept = 0;
    virtual bool report(const any_report&) noexcept = 0;
    virtual bool wants(tag<scan_report>) noexcept = 0;
    virtual bool wants(tag<commit_report>) noexcept = 0;
    virtual bool wants(tag<failure_report>) noexcept = 0;
    virtual bool wants(tag<any_report>) noexcept = 0;
    virtual bool flush(deadline until) noexcept = 0;
    virtual void close() noexcept = 0;
    /// The reporter itself, if `type` is the `type_key` of its type.
    virtual void* target(const void* type) noexcept = 0;

protected:
    ~erased_reporter() = default;
};

/// Its address identifies a type without RTTI.
template <class T>
inline constinit char type_key = 0;

template <reporter R>
class reporter_model final : public erased_reporter {
public:
    template <class... Args>
    explicit reporter_model(Args&&... args) : to_(std::in_place, std::forward<Args>(args)...) {}

    bool report(const scan_report& report) noexcept override { return to_.report(report); }
    bool report(const commit_report& report) noexcept override { return to_.report(report); }
    bool report(const failure_report& report) noexcept override { return to_.report(report); }
    bool report(const any_report& report) noexcept override { return to_.report(report); }
    bool wants(tag<scan_report> type) noexcept override { return asks_for(type); }
    bool wants(tag<commit_report> type) noexcept override { return asks_for(type); }
    bool wants(tag<failure_report> type) noexcept override { return asks_for(type); }
    bool wants(tag<any_report> type) noexcept override { return asks_for(type); }
    bool flush(deadline until) noexcept override { return to_.flush(until); }
    void close() noexcept override { to_.close(); }

    void* target([[maybe_unused]] const void* type) noexcept override {
        if constexpr (std::is_const_v<reached<R>>)
            return nullptr;
        else
            return type == &type_key<reached<R>> ? reach(to_.get()) : nullptr;
    }

private:
    template <class Report>
    bool asks_for(tag<Report>) noexcept {
        return to_.template wants<Report>();
    }

    closing_reporter<R> to_;
};

} // namespace detail

/// A reporter chosen at run time. The default is the no-op, under which a scan reads no clock,
/// allocates nothing and builds no report.
///
/// Copies share the reporter, which is closed once: by `close()` on any copy, or when the last
/// copy goes. An engine's own report types arrive at the reporter as `any_report`.
class any_reporter {
public:
    any_reporter() noexcept = default;
    any_reporter(std::nullptr_t) noexcept {}
    any_reporter(noop_reporter) noexcept {}

    /// A null pointer gives the no-op.
    template <class R>
        requires(!std::same_as<R, any_reporter> && reporter<R> && std::move_constructible<R>)
    any_reporter(R to) {
        if (detail::reach(to)) held_ = std::make_shared<detail::reporter_model<R>>(std::move(to));
    }

    template <reporter R, class... Args>
    explicit any_reporter(std::in_place_type_t<R>, Args&&... args)
        : held_(std::make_shared<detail::reporter_model<R>>(std::forward<Args>(args)...)) {}

    [[nodiscard]] bool is_noop() const noexcept { return held_ == nullptr; }

    /// The reporter, if it is an `R`; otherwise null.
    template <class R>
    [[nodiscard]] R* target() const noexcept {
        return held_ ? static_cast<R*>(held_->target(&detail::type_key<R>)) : nullptr;
    }

    /// How many copies share the reporter; 0 for the no-op.
    [[nodiscard]] long use_count() const noexcept { return held_.use_count(); }

    /// False if the reporter threw; the error handler has been told.
    template <class Report>
        requires std::constructible_from<any_report, const Report&>
    bool report(const Report& report) const {
        if constexpr (builtin_report<Report>)
            return !held_ || held_->report(report);
        else
            return !wants<Report>() || held_->report(any_report{report});
    }

    template <class Report>
    [[nodiscard]] bool wants() const noexcept {
        using asked = std::conditional_t<builtin_report<Report>, Report, any_report>;
        return held_ && held_->wants(detail::tag<asked>{});
    }

    bool flush(deadline until) const noexcept { return !held_ || held_->flush(until); }

    void close() const noexcept {
        if (held_) held_->close();
    }

private:
    std::shared_ptr<detail::erased_reporter> held_;
};
static_assert(reporter<any_reporter>);

} // namespace icemetrics
