#pragma once

#include <icemetrics/reporters/otel/detail/instruments.hpp>
#include <icemetrics/reporters/otel/detail/observed_totals.hpp>
#include <icemetrics/reporters/otel/detail/otel_api.hpp>
#include <icemetrics/reporters/otel/provider_pointer.hpp>
#include <icemetrics/reporters/reporter.hpp>
#include <icemetrics/reporters/series/detail/measurements.hpp>
#include <icemetrics/reporters/series/series_options.hpp>

#include <opentelemetry/metrics/meter_provider.h>
#include <opentelemetry/metrics/provider.h>

#include <concepts>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

namespace icemetrics {

/// Turns reports into OpenTelemetry series. Thread-safe; copies share their state.
/// The gauges of `all_series` are observed only while a copy lives.
class otel_reporter {
    using provider_type = opentelemetry::metrics::MeterProvider;
    using provider_ptr = opentelemetry::nostd::shared_ptr<provider_type>;

public:
    /// On whichever provider is the global one at each report, so the SDK may be installed later.
    otel_reporter() : otel_reporter(series_options{}) {}

    explicit otel_reporter(const series_options& options)
        : state_(std::make_shared<state>(provider_ptr{}, options)) {}

    /// On this provider, which it keeps alive. Null means the global one.
    template <provider_pointer<provider_type> Pointer>
    explicit otel_reporter(Pointer provider, const series_options& options = {})
        : state_(std::make_shared<state>(detail::shared<provider_type>(std::move(provider)),
                                         options)) {}

    /// With the options in `iceberg.otel.metrics.*`.
    template <provider_pointer<provider_type> Pointer = provider_ptr>
    static result<otel_reporter> from_properties(const string_map& properties,
                                                 Pointer provider = {}) {
        const auto options = detail::read_series_options(properties, "iceberg.otel.metrics.");
        if (!options) return options.error();
        return otel_reporter{std::move(provider), *options};
    }

    // Moving copies too, so that there is no empty state.
    otel_reporter(const otel_reporter&) noexcept = default;
    otel_reporter& operator=(const otel_reporter&) noexcept = default;
    ~otel_reporter() = default;

    template <builtin_report Report>
    void report(const Report& report) const {
        if (!wants<Report>()) return;
        if constexpr (std::same_as<Report, commit_report>)
            if (state_->options.all_series) state_->totals.take(report);
        // Held to the end, since instruments point into their provider, but no longer: a host shuts
        // its SDK down by dropping the global pointer.
        const provider_ptr provider =
            state_->given ? state_->given : opentelemetry::metrics::Provider::GetMeterProvider();
        if (!provider) return;
        if (const auto use = state_->use_of(*provider)) use->series->take(report, state_->options);
    }

    template <class Report>
    [[nodiscard]] bool wants() const noexcept {
        return detail::feeds_series<Report>(state_->options);
    }

private:
    struct state {
        state(provider_ptr provider, const series_options& chosen)
            : given(std::move(provider)), options(chosen) {}

        /// An instrument stays with the provider that made it, so a new meter gets new ones.
        std::shared_ptr<const detail::meter_use> use_of(provider_type& provider) {
            auto meter = provider.GetMeter(detail::scope_name, detail::otel_text(version));
            if (!meter) return nullptr;
            const std::lock_guard lock{mutex};
            if (!latest || !latest->series->are_on(*meter))
                latest = std::make_shared<detail::meter_use>(
                    std::move(meter), options.all_series ? &totals : nullptr);
            return latest;
        }

        const provider_ptr given;
        const series_options options;
        const std::string version = detail::scope_version();
        detail::observed_totals totals{options};
        std::mutex mutex;
        std::shared_ptr<const detail::meter_use> latest; // last, since it observes `totals`
    };

    std::shared_ptr<state> state_;
};
static_assert(reporter<otel_reporter>);

} // namespace icemetrics
