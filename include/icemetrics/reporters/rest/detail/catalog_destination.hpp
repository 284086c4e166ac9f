#pragma once

#include <icemetrics/reporters/background/detail/destination.hpp>
#include <icemetrics/reporters/background/detail/warning_summary.hpp>
#include <icemetrics/reporters/rest/detail/attempt.hpp>
#include <icemetrics/reporters/rest/detail/catalog_route.hpp>
#include <icemetrics/reporters/rest/detail/closing_signal.hpp>
#include <icemetrics/reporters/rest/detail/sending_rules.hpp>
#include <icemetrics/reporters/rest/http.hpp>
#include <icemetrics/support/detail/properties.hpp>
#include <icemetrics/support/error_handler.hpp>
#include <icemetrics/wire/to_json.hpp>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <string>
#include <utility>

namespace icemetrics::detail {

/// A REST catalog as a destination: when to try again, when to give up, and what to say.
/// How one try is made is the subclass's.
class catalog_destination : public destination {
public:
    static constexpr const char* warns_as = "rest reporter";

    explicit catalog_destination(sending_rules rules) : rules_(std::move(rules)) {}

    [[nodiscard]] const sending_rules& rules() const noexcept { return rules_; }
    [[nodiscard]] bool takes_reports() const noexcept { return !unwanted_; }

    /// The `courier` for that type of report.
    template <class Report>
    static delivery_outcome deliver(destination& to, const parcel& queued) noexcept {
        auto& catalog = static_cast<catalog_destination&>(to);
        const Report& report = *queued.report.get<Report>();
        delivery_outcome outcome = delivery_outcome::failed;
        guarded(warns_as, [&] {
            outcome =
                is_addressable(report.identifier.get())
                    ? catalog.send({report.identifier, to_json(report), queued.captured.get()})
                    : catalog.skip(report.table_name);
        });
        catalog.failures_.tell_if_due();
        return outcome;
    }

    void finish_by(deadline until) noexcept override { closing_.finish_by(until); }

    void carry_on() noexcept override { closing_.carry_on(); }
    void tell_of_failures() noexcept override { failures_.tell_now(); }
    void close() noexcept override { closing_.finish_by(std::chrono::seconds{0}); }

protected:
    struct outgoing {
        std::shared_ptr<const table_identifier> table;
        std::string json;
        const void* captured;
    };

    virtual attempt post(const outgoing& report) = 0;

    [[nodiscard]] bool is_closing() const noexcept { return closing_.is_closing(); }

    /// One exchange, within the timeout and the time left to close.
    http_response exchange(http_transport auto& transport, http_request request,
                           const auto&... captured) {
        request.timeout = (std::min)(rules_.timeout, closing_.time_left().value_or(rules_.timeout));
        request.cancelled = [this] { return closing_.is_over(); };
        http_response response{.failure = http_failure::interrupted,
                               .failure_text = "no time left to close"};
        // An exception's text is the host's client's, and may quote credentials.
        if (request.timeout.count() > 0)
            try_to([&] { response = transport.send(request, captured...); },
                   [&](const char*) { response.failure_text = "the transport threw"; });
        return response;
    }

private:
    /// Tries in a row, with no word on when to come back, after which closing stops waiting.
    static constexpr int patience_at_close = 3;

    delivery_outcome send(const outgoing& report) {
        if (unwanted_ || closing_.is_over() || !sit_out_pause()) return drop();
        attempt last = post(report);
        for (int retries = 0; last.verdict == attempt::again && wait(last, retries); ++retries)
            last = post(report);
        if (last.verdict != attempt::again) fruitless_tries_ = 0;

        if (last.verdict == attempt::delivered) return delivery_outcome::delivered;
        if (last.verdict == attempt::unwanted) {
            if (!unwanted_.exchange(true)) raise_error(warns_as, last.cause + ", so none are sent");
            return delivery_outcome::dropped;
        }
        failures_.add(1, last.cause);
        return delivery_outcome::failed;
    }

    delivery_outcome drop() {
        if (!unwanted_) failures_.add(1, "no time left to close");
        return delivery_outcome::dropped;
    }

    /// False if the report is not to be tried again.
    bool wait(const attempt& last, int retries) {
        if (last.asked_wait) pause_for(*last.asked_wait);
        const bool looks_down = !last.asked_wait && ++fruitless_tries_ > patience_at_close;
        if (retries >= rules_.max_retries || (looks_down && closing_.is_closing())) return false;
        return closing_.sleep_until(rules_.backoff(retries)) && sit_out_pause();
    }

    /// `Retry-After` is the catalog's word to the client, and so holds for all reports and workers.
    void pause_for(std::chrono::seconds asked) noexcept {
        const bool too_long = asked > std::chrono::floor<std::chrono::seconds>(rules_.max_wait);
        const auto end = deadline::clock::now() + (too_long ? rules_.max_wait : asked);
        auto known = paused_until_.load();
        while (known < end && !paused_until_.compare_exchange_weak(known, end)) {
        }
    }

    /// False if the time to close would be up first. Another worker may prolong the pause.
    bool sit_out_pause() noexcept {
        for (auto end = paused_until_.load(); deadline::clock::now() < end; end = paused_until_)
            if (!closing_.sleep_until(end)) return false;
        return true;
    }

    delivery_outcome skip(const std::string& label) {
        count_errors(1);
        if (!has_skipped_.exchange(true))
            tell_handler(warns_as,
                         "table " + in_quotes(label) +
                             " has no namespace and name in the catalog, so its reports, and"
                             " those of others like it, are not sent");
        return delivery_outcome::dropped;
    }

    const sending_rules rules_;
    closing_signal closing_;
    warning_summary failures_{warns_as, "not delivered"};
    std::atomic<deadline::clock::time_point> paused_until_{};
    std::atomic<std::int64_t> fruitless_tries_{0};
    std::atomic<bool> unwanted_{false};
    std::atomic<bool> has_skipped_{false};
};

} // namespace icemetrics::detail
