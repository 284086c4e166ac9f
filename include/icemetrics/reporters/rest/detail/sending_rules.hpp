#pragma once

#include <icemetrics/reporters/background/delivery_options.hpp>
#include <icemetrics/support/detail/properties.hpp>
#include <icemetrics/support/result.hpp>
#include <icemetrics/support/string_map.hpp>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>
#include <utility>

namespace icemetrics::detail {

inline constexpr std::int64_t milliseconds_a_day = 86'400'000;

/// Replaces each value `env:NAME` by that environment variable, as Java does. Only for the
/// client's own properties: a server must not read the client's environment.
inline result<string_map> with_environment(const string_map& properties) {
    string_map resolved = properties;
    for (const auto& [key, value] : properties) {
        if (!value.starts_with("env:")) continue;
        const char* found = std::getenv(value.substr(4).c_str());
        if (!found)
            return error{printable(key), "the environment has no " + in_quotes(value.substr(4))};
        resolved.set(key, found);
    }
    return resolved;
}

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
