#pragma once

#include <icemetrics/reporters/series/detail/series_table.hpp>
#include <icemetrics/support/detail/named_list.hpp>
#include <icemetrics/support/error_handler.hpp>

#include <opentelemetry/version.h>

#include <array>
#include <atomic>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

namespace icemetrics::detail {

/// The attribute sets that each instrument of one meter has been given. Thread-safe.
///
/// The SDK has an overflow series too, but when it collects, each set beyond its limit replaces
/// what that series held. So it must never see such a set.
class attribute_budget {
public:
    using series_bits = std::bitset<max_series>;

    /// Tells one attribute set from every other.
    static std::string key_of(std::optional<std::string_view> table,
                              std::optional<std::int64_t> schema_id = {},
                              std::optional<std::string_view> operation = {}) {
        std::string key;
        key.reserve(table.value_or("").size() + 32);
        if (schema_id) key += std::to_string(*schema_id);
        // The texts are valid UTF-8, which has neither of these bytes.
        if (operation) (key += '\xFE') += *operation;
        if (table) (key += '\xFF') += *table;
        return key;
    }

    /// The series that have admitted the set so far.
    [[nodiscard]] series_bits admitting(std::string_view key) const {
        const std::lock_guard lock{mutex_};
        const series_bits* found = sets_.find(key);
        return found ? *found : series_bits{};
    }

    /// False if the series has no room for the set under the SDK's `limit`.
    bool admit(series_index series, std::string_view key, std::size_t limit) {
        const std::lock_guard lock{mutex_};
        if (const series_bits* found = sets_.find(key); found && found->test(series)) return true;
        if (used_[series] + reserved >= limit) return false;
        sets_[key].set(series);
        ++used_[series];
        return true;
    }

    /// Call it with no lock held: the error handler is the host's code.
    void warn_once(std::size_t limit) {
        if (!warned_.exchange(true, std::memory_order_relaxed))
            raise_error("otel", "cardinality-limit (" + std::to_string(limit) +
                                    ") is reached; further tables share one series with "
                                    "otel.metric.overflow, and have no gauges");
    }

private:
    /// For the overflow series, which older SDKs count twice.
    static constexpr std::size_t reserved =
        OPENTELEMETRY_VERSION_MAJOR == 1 && OPENTELEMETRY_VERSION_MINOR < 27 ? 2 : 1;

    mutable std::mutex mutex_;
    named_list<series_bits> sets_;
    std::array<std::size_t, max_series> used_{};
    std::atomic<bool> warned_{false};
};

} // namespace icemetrics::detail
