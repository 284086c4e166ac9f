#pragma once

#include <icemetrics/reporters/any_reporter.hpp>
#include <icemetrics/reporters/combine.hpp>
#include <icemetrics/reporters/detail/dispatch.hpp>
#include <icemetrics/reporters/registry/detail/reporter_choice.hpp>
#include <icemetrics/reporters/registry/reporter_registry.hpp>
#include <icemetrics/support/deadline.hpp>
#include <icemetrics/support/detail/properties.hpp>
#include <icemetrics/support/error_handler.hpp>
#include <icemetrics/support/result.hpp>
#include <icemetrics/support/string_map.hpp>

#include <atomic>
#include <concepts>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

namespace icemetrics {

/// A catalog's reporter: built from its properties on first use, and closed once. If it cannot be
/// built it is the no-op, and the error handler hears why, once; but
/// after a lack of memory the next use tries again.
///
/// Thread-safe. Copies share the reporter. A factory must not use the reporter that it is building.
class cached_reporter {
public:
    cached_reporter(const reporter_registry& registry, string_map properties)
        : state_(std::make_shared<state>(registry, std::move(properties))) {}

    // Moving copies too, so that there is no empty state.
    cached_reporter(const cached_reporter&) noexcept = default;
    cached_reporter& operator=(const cached_reporter&) noexcept = default;
    ~cached_reporter() = default;

    /// The catalog's reporter, or what is wrong with its properties.
    result<any_reporter> get() const { return for_table({}); }

    /// The reporter for `table::with_reporter`. It is the catalog's, unless the table sets
    /// `metrics-reporter-impl`; then it is built from the table's properties over the catalog's.
    ///
    /// A table's properties come from the server and from whoever may alter the table. So they
    /// can switch the catalog's REST reporter off, but neither switch it on nor configure it.
    result<any_reporter> for_table(const string_map& table_properties) const {
        if (!is_settled()) return error{where, no_memory};
        const state& catalog = *state_;
        if (catalog.closed) return any_reporter{};
        if (catalog.failure) return *catalog.failure;

        detail::property_reader table{table_properties};
        const bool keeps_rest = detail::rest_switch(table).value_or(true);
        if (table.text(detail::reporter_key).starts_with(detail::from_environment))
            table.refuse(detail::reporter_key, "a table's value cannot come from the environment");
        if (table.failure()) return *table.failure();
        const result<any_reporter> own =
            table.text(detail::reporter_key).empty()
                ? catalog.in_process
                : catalog.build_in_process(detail::overlaid(catalog.properties, table_properties));
        if (!own) return own.error();
        return combine(*own, keeps_rest ? catalog.rest : any_reporter{});
    }

    template <class Report>
        requires std::constructible_from<any_report, const Report&>
    bool report(const Report& report) const noexcept {
        return is_settled() && detail::deliver(state_->both, report);
    }

    template <class Report>
    [[nodiscard]] bool wants() const noexcept {
        return is_settled() && state_->both.wants<Report>();
    }

    /// Builds nothing.
    bool flush(deadline until) const noexcept {
        return !state_->settled.load(std::memory_order_acquire) || state_->both.flush(until);
    }

    /// Closes what the catalog built, also for the tables that hold it. Builds nothing.
    void close() const noexcept {
        state_->closed = true;
        if (!is_settled()) return;
        state_->in_process.close();
        state_->rest.close();
    }

    /// How many copies share the reporter.
    [[nodiscard]] long use_count() const noexcept { return state_.use_count(); }

private:
    static constexpr const char* where = "cached_reporter";
    static constexpr const char* no_memory = "out of memory";

    struct state {
        state(const reporter_registry& from, string_map with)
            : registry(from), properties(std::move(with)) {}

        [[nodiscard]] result<any_reporter> build_in_process(string_map from) const {
            from.set(detail::rest_switch_key, "false");
            return registry.build(from);
        }

        /// Changes nothing if it throws.
        void build() {
            const detail::reporter_choice chosen{properties};
            const auto first = chosen.failure ? *chosen.failure : build_in_process(properties);
            const auto second = first && chosen.rest
                                    ? registry.build(detail::overlaid(
                                          properties, {{detail::reporter_key, detail::rest_name}}))
                                    : any_reporter{};
            if (!first || !second) {
                failure = first ? second.error() : first.error();
                return;
            }
            both = combine(*first, *second);
            in_process = *first;
            rest = *second;
        }

        const reporter_registry registry;
        const string_map properties;
        std::mutex mutex;
        std::atomic<bool> closed{false};
        std::atomic<bool> settled{false}; // once it is set, the members below never change
        std::optional<error> failure;
        any_reporter in_process;
        any_reporter rest;
        any_reporter both;
    };

    [[nodiscard]] bool is_settled() const noexcept {
        return state_->settled.load(std::memory_order_acquire) || settle(*state_);
    }

    static bool settle(state& catalog) noexcept {
        std::unique_lock lock{catalog.mutex};
        if (catalog.settled.load(std::memory_order_relaxed)) return true;
        const bool settled = catalog.closed || detail::try_to([&] { catalog.build(); });
        catalog.settled.store(settled, std::memory_order_release);
        lock.unlock();
        if (!settled)
            detail::raise_error(where, no_memory);
        else if (catalog.failure)
            detail::raise_error(catalog.failure->where, catalog.failure->cause);
        return settled;
    }

    std::shared_ptr<state> state_;
};
static_assert(reporter<cached_reporter>);

template <>
inline constexpr bool detail::guards_its_close<cached_reporter> = true;

} // namespace icemetrics
