#pragma once

#include <icemetrics/report/any_report.hpp>
#include <icemetrics/reporters/reporter.hpp>

#include <concepts>
#include <cstddef>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace icemetrics {

/// Keeps reports of every type in the order of their arrival. Thread-safe.
/// Copies share one store, so the engine can keep a copy of the one that it gave to a context.
class in_memory_reporter {
public:
    in_memory_reporter() : in_memory_reporter(SIZE_MAX) {}

    /// Keeps only the latest `capacity` reports.
    explicit in_memory_reporter(std::size_t capacity) : store_(std::make_shared<store>()) {
        store_->capacity = capacity;
    }

    // Moving copies too, so that there is no empty state.
    in_memory_reporter(const in_memory_reporter&) noexcept = default;
    in_memory_reporter& operator=(const in_memory_reporter&) noexcept = default;
    ~in_memory_reporter() = default;

    template <class Report>
        requires std::constructible_from<any_report, const Report&>
    void report(const Report& report) const {
        any_report kept{report};
        const std::lock_guard<std::mutex> lock{store_->mutex};
        std::vector<any_report>& ring = store_->ring;
        if (ring.size() < store_->capacity) return ring.push_back(std::move(kept));
        if (!ring.empty()) std::swap(ring[store_->dropped % ring.size()], kept);
        ++store_->dropped;
    }

    /// Copies of the reports of one type, oldest first; `any_report` gives those of all types.
    template <std::copy_constructible Report = any_report>
    [[nodiscard]] std::vector<Report> reports() const {
        const std::lock_guard<std::mutex> lock{store_->mutex};
        const std::vector<any_report>& ring = store_->ring;
        std::vector<Report> found;
        for (std::size_t i = 0; i < ring.size(); ++i) {
            const any_report& kept = ring[(store_->dropped + i) % ring.size()];
            if constexpr (std::same_as<Report, any_report>)
                found.push_back(kept);
            else if (const Report* typed = kept.get<Report>())
                found.push_back(*typed);
        }
        return found;
    }

    /// How many reports are kept, of all types.
    [[nodiscard]] std::size_t size() const {
        const std::lock_guard<std::mutex> lock{store_->mutex};
        return store_->ring.size();
    }

    /// How many the capacity has pushed out since the last `reset`.
    [[nodiscard]] std::size_t dropped() const {
        const std::lock_guard<std::mutex> lock{store_->mutex};
        return store_->dropped;
    }

    void reset() const {
        const std::lock_guard<std::mutex> lock{store_->mutex};
        store_->ring.clear();
        store_->dropped = 0;
    }

private:
    struct store {
        std::mutex mutex;
        std::vector<any_report> ring; // once full, the oldest is at `dropped % size`
        std::size_t capacity = 0;
        std::size_t dropped = 0;
    };

    std::shared_ptr<store> store_;
};
static_assert(reporter<in_memory_reporter>);

} // namespace icemetrics
