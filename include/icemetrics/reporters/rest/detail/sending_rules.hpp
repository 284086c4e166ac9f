#pragma once

#include <icemetrics/reporters/background/delivery_options.hpp>
#include <icemetrics/support/detail/properties.hpp>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <string_view>
#include <utility>

namespace icemetrics::detail {

inline constexpr std::int64_t milliseconds_a_day = 86'400'000;

/// How long and how often a report is tried, and how many wait meanwhile.
struct sending_rules {
    using milliseconds = std::chrono::milliseconds;

    /// The properties win over `defaults`.
    sending_rules(property_reader& in, delivery_options defaults) : delivery(std::move(defaults)) {
        const auto read = [&in]<class T>(std::string_view key, T& into, std::int64_t least,
                                         std::int64_t most) {
            const auto value = in.number(key, least, most);
            if (value) into = static_cast<T>(*value);
            return value.has_value();
        };
        if (read("rest-metrics-reporting-timeout-ms", timeout, 1, milliseconds_a_day))
            delivery.close_timeout = timeout;
        read("rest-metrics-reporting-max-retry-wait-ms", max_wait, 1, milliseconds_a_day);
        read("rest.client.max-retries", max_retries, 0, 1000);
        read("rest-metrics-reporting-queue-size", delivery.max_reports, 1, INT32_MAX);
        read("rest-metrics-reporting-queue-bytes", delivery.max_bytes, 1, INT32_MAX);
        read("rest-metrics-reporting-workers", delivery.workers, 1, 64);
    }

    /// The wait after that many earlier failures in a row: 0.1 s, doubling up to `max_wait`.
    [[nodiscard]] milliseconds backoff(int failures) const noexcept {
        return (std::min)(milliseconds{std::int64_t{100} << (std::min)(failures, 20)}, max_wait);
    }

    delivery_options delivery;
    milliseconds timeout{10'000};
    milliseconds max_wait{5'000};
    int max_retries = 5;
};

} // namespace icemetrics::detail
