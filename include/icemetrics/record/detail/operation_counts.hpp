#pragma once

#include <icemetrics/record/detail/cell_layout.hpp>
#include <icemetrics/record/detail/custom_tally.hpp>
#include <icemetrics/record/detail/declarations.hpp>
#include <icemetrics/record/storage/detail/per_thread_cells.hpp>
#include <icemetrics/record/storage/storage.hpp>
#include <icemetrics/report/metric_map.hpp>
#include <icemetrics/support/detail/integers.hpp>
#include <icemetrics/support/detail/made_once.hpp>
#include <icemetrics/support/error_handler.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string_view>

namespace icemetrics::detail {

/// All that one scan or commit has counted: the table's metrics, the declared ones, whose cells
/// are made at their first use, and those by name.
template <storage_policy Storage, metric_enum Metric>
class operation_counts {
    using layout = cell_layout<Metric>;
    using declared_cells = typename Storage::template cells<declared_cell_count>;

public:
    operation_counts() = default;
    operation_counts(const operation_counts&) = delete;
    operation_counts& operator=(const operation_counts&) = delete;
    ~operation_counts() { delete declared_.load(std::memory_order_acquire); }

    [[gnu::always_inline]] void add_all(auto event) noexcept { detail::add_all(cells_, event); }

    [[nodiscard, gnu::always_inline]] std::uint64_t first_declared_cell() const noexcept {
        return first_declared_.load(std::memory_order_acquire); // whoever sees it sees the cells
    }

    /// Only once there is a first cell.
    [[gnu::always_inline]] void add_all_declared(auto event) noexcept {
        detail::add_all(*declared_.load(std::memory_order_relaxed), event);
    }

    void add_custom(std::string_view name, const custom_metric& more) noexcept {
        const std::lock_guard<std::mutex> lock{mutex_};
        accumulate(named_, name, more);
        has_named_.store(true, std::memory_order_relaxed);
    }

    /// Cells can only be added to, so this adds the difference.
    void set(Metric metric, std::int64_t value) noexcept {
        const std::lock_guard<std::mutex> lock{mutex_};
        const auto totals = cells_.read();
        const std::int64_t feedings = totals[layout::feedings_cell[index_of(metric)]];
        layout::feed(cells_, metric, wrapping_difference(value, totals[index_of(metric)]),
                     wrapping_difference(1, feedings));
    }

    /// Likewise, so that it makes up for what has gone into the name's cells, if it is declared.
    void set(std::string_view name, custom_metric counter, const declarations* declared) noexcept {
        const std::lock_guard<std::mutex> lock{mutex_};
        std::int64_t& value = counter.counter->value;
        if (const custom_metric* now = named_.find(name); now && now->counter)
            value = wrapping_difference(value, now->counter->value);
        const std::size_t place = declared ? declared->place_for(name) : declared_places;
        const declaration* its = declared ? declared->at(place) : nullptr;
        if (its && its->name == name) { // a free place may just have gone to another name
            if (its->timer) return raise_wrong_kind(name);
            counter.counter->unit = its->unit;
            value = wrapping_difference(value, read_declared()[2 * place]);
        }
        accumulate(named_, name, counter);
        has_named_.store(true, std::memory_order_relaxed);
    }

    /// `metrics` must be empty.
    void read(metric_map<Metric>& metrics, const declarations* declared) const {
        layout::fill(metric_map_access::known(metrics), cells_.read());
        if (has_named_.load(std::memory_order_relaxed) || declared_.load(std::memory_order_relaxed))
            read_own(metric_map_access::custom(metrics), declared);
    }

protected:
    /// False without memory.
    bool open_declared_cells(std::uint64_t first) noexcept {
        declared_cells* cells = nullptr;
        guarded("declared metric", [&] { cells = made_once(declared_); }); // a policy may throw
        if (!cells) return false;
        first_declared_.store(first, std::memory_order_release);
        return true;
    }

private:
    [[nodiscard]] declared_totals read_declared() const noexcept {
        const declared_cells* cells = declared_.load(std::memory_order_acquire);
        return cells ? cells->read() : declared_totals{};
    }

    [[gnu::cold, gnu::noinline]] void read_own(custom_tally& own,
                                               const declarations* declared) const {
        // Without names no lock is taken, which a forked child might wait for.
        if (has_named_.load(std::memory_order_relaxed)) {
            const std::lock_guard<std::mutex> lock{mutex_};
            copy_tally(named_, own);
        }
        if (declared) declared->complete(own, read_declared());
    }

    typename Storage::template cells<layout::size> cells_{};
    std::atomic<std::uint64_t> first_declared_{no_first_cell};
    std::atomic<declared_cells*> declared_{nullptr};
    std::atomic<bool> has_named_{false};
    mutable std::mutex mutex_;
    custom_tally named_;
};

} // namespace icemetrics::detail
