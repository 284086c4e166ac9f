#pragma once

#include <icemetrics/record/detail/declarations.hpp>
#include <icemetrics/record/detail/operation_counts.hpp>
#include <icemetrics/record/detail/operation_traits.hpp>
#include <icemetrics/record/detail/table_state.hpp>
#include <icemetrics/record/operation_tracer.hpp>
#include <icemetrics/support/detail/integers.hpp>
#include <icemetrics/support/error_handler.hpp>

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace icemetrics::detail {

/// One live scan or commit, shared by its handle and its locals: one allocation, cells included.
template <metrics_context Context, metric_enum Metric>
class operation_state : public operation_counts<typename Context::storage_type, Metric> {
    using traits = operation_traits<Metric>;
    using report_type = typename traits::report;
    using clock = typename Context::clock_type;

public:
    using table_pointer = std::shared_ptr<const table_state<typename Context::reporter_type>>;

    /// Null if nobody would hear of the operation, which then costs nothing more.
    static std::shared_ptr<operation_state>
    start(const table_pointer& table, const std::optional<any_reporter>& replacement) noexcept {
        if (!wanted<report_type>(table, replacement) &&
            !wanted<failure_report>(table, replacement) && !table->context->options.tracer)
            return nullptr;
        return start_counting(table, replacement);
    }

    operation_state(const table_pointer& table, const std::optional<any_reporter>& replacement)
        : table_(table), replacement_(replacement) {
        if (operation_tracer* tracer = options().tracer)
            guarded("tracer", [&] { span_ = tracer->start(traits::kind, table_->label); });
        start_ = clock::now();
    }

    [[nodiscard]] bool ended() const noexcept { return ended_.load(std::memory_order_relaxed); }

    [[nodiscard]] const declarations* declared() const noexcept {
        return table_->context->declared.load(std::memory_order_acquire);
    }

    /// False if the handle has no cells in this context.
    bool open_cells_for(const declared_handle& handle) noexcept {
        const std::uint64_t first = first_cell_of(table_->context.get());
        return handle.cell - first < declared_cell_count && this->open_declared_cells(first);
    }

    void local_opened() noexcept { open_locals_.fetch_add(1, std::memory_order_relaxed); }
    // Release: an end that sees no open local sees all that they added.
    void local_closed() noexcept { open_locals_.fetch_sub(1, std::memory_order_release); }

    void stop_timer() noexcept {
        std::int64_t expected = running;
        stopped_at_.compare_exchange_strong(expected, elapsed(), std::memory_order_relaxed);
    }

    [[nodiscard]] metric_map<Metric> so_far() const {
        if (settled_.load(std::memory_order_acquire)) return final_;
        metric_map<Metric> metrics;
        take(metrics);
        hide_unsupported(metrics);
        return metrics;
    }

    [[gnu::noinline]] void finish(const describer<Metric>& describe) noexcept {
        end("finish", wanted<report_type>(table_, replacement_),
            [&](report_type& report, operation_span* span, bool heard, bool all_counted) {
                bool reported = false;
                if (heard) guarded("finish", [&] { reported = describe(report, options()); });
                settle(report.metrics);
                if (!reported) return;
                if (!all_counted) raise_open_local();
                send(report, span);
            });
    }

    /// Without `describe`, the report has no counts.
    [[gnu::noinline]] void fail(std::string_view reason,
                                std::optional<describer<Metric>> describe) noexcept {
        end("fail", wanted<failure_report>(table_, replacement_),
            [&](report_type& so_far, operation_span* span, bool heard, bool all_counted) {
                failure_report report{.kind = traits::kind,
                                      .attempts = traits::attempts(so_far),
                                      .duration = so_far.metrics.timer(traits::duration)->total()};
                // The failure is worth a report even if it cannot be described.
                if (heard && describe) guarded("fail", [&] { (*describe)(so_far, options()); });
                settle(so_far.metrics);
                if (!heard) return;
                report.reason = reason;
                if (describe) {
                    if (!all_counted) raise_open_local();
                    label(so_far);
                    report.metadata = std::exchange(so_far.metadata, {});
                    traits::progress(report) = std::move(so_far);
                }
                send(report, span);
            });
    }

    [[gnu::noinline]] void discard() noexcept {
        end("discard", false,
            [&](report_type& report, operation_span*, bool, bool) { settle(report.metrics); });
    }

private:
    static constexpr std::int64_t running = INT64_MIN;

    [[gnu::noinline]] static std::shared_ptr<operation_state>
    start_counting(const table_pointer& table,
                   const std::optional<any_reporter>& replacement) noexcept {
        std::shared_ptr<operation_state> state;
        guarded("start", [&] { state = std::make_shared<operation_state>(table, replacement); });
        return state;
    }

    template <class Report>
    static bool wanted(const table_pointer& table,
                       const std::optional<any_reporter>& replacement) noexcept {
        return replacement ? replacement->wants<Report>()
                           : table->context->reporter.template wants<Report>();
    }

    [[nodiscard]] const context_options& options() const noexcept {
        return table_->context->options;
    }

    [[nodiscard]] std::int64_t elapsed() const noexcept {
        const std::int64_t stopped_at = stopped_at_.load(std::memory_order_relaxed);
        return stopped_at == running ? to_nanoseconds(clock::now() - start_) : stopped_at;
    }

    /// For the first caller only, gives `conclude` a report with the counts in it.
    void end(const char* call, bool is_wanted, auto conclude) noexcept {
        if (ended_.exchange(true)) return;
        const std::unique_ptr<operation_span> span = std::move(span_);
        const bool all_counted = open_locals_.load(std::memory_order_acquire) == 0;
        guarded(call, [&] {
            report_type report;
            take(report.metrics);
            conclude(report, span.get(), is_wanted || span, all_counted);
        });
    }

    void take(metric_map<Metric>& metrics) const {
        this->read(metrics, declared());
        // Java reports one timing, so the parts that an engine supplies count as one too.
        known_metrics<Metric>& known = metric_map_access::known(metrics);
        if (!metrics.contains(traits::duration))
            known.values[index_of(traits::duration)] = elapsed();
        known.present |= bit_of(traits::duration);
        known.timer_counts[timers_before<Metric>[index_of(traits::duration)]] = 1;
    }

    void hide_unsupported(metric_map<Metric>& metrics) const noexcept {
        // Mostly none, and then no store stands in the way of the copy that follows.
        if (const metric_bits hidden = options().unsupported.template bits<Metric>())
            metric_map_access::known(metrics).present &= ~hidden;
    }

    /// Keeps a copy for `so_far`, since an `add` does not look whether the operation has ended.
    void settle(metric_map<Metric>& metrics) {
        hide_unsupported(metrics);
        metric_map_access::known(final_) = metric_map_access::known(metrics);
        if (!metrics.custom().empty())
            copy_tally(metric_map_access::custom(metrics), metric_map_access::custom(final_));
        settled_.store(true, std::memory_order_release);
    }

    void raise_open_local() const noexcept {
        raise_error(table_->label, "a local was still open when the scan ended, so its counts are "
                                   "missing from the report");
    }

    void label(auto& report) const {
        report.table_name = copy_of(table_->label);
        report.identifier = table_->identifier;
    }

    void send(auto& report, operation_span* span) {
        label(report);
        if (span) guarded("tracer", [&] { span->end(report); });
        if (replacement_)
            replacement_->report(report);
        else
            table_->context->reporter.report(report);
    }

    std::atomic<bool> ended_{false};
    std::atomic<bool> settled_{false};
    table_pointer table_;
    std::optional<any_reporter> replacement_;
    std::unique_ptr<operation_span> span_;
    typename clock::time_point start_{};
    std::atomic<std::int64_t> stopped_at_{running};
    metric_map<Metric> final_;
    std::atomic<std::size_t> open_locals_{0}; // last, away from what every event reads
};

} // namespace icemetrics::detail
