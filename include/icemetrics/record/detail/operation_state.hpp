#pragma once

#include <icemetrics/record/detail/cell_layout.hpp>
#include <icemetrics/record/detail/custom_tally.hpp>
#include <icemetrics/record/detail/operation_traits.hpp>
#include <icemetrics/record/detail/table_state.hpp>
#include <icemetrics/record/operation_tracer.hpp>
#include <icemetrics/support/detail/integers.hpp>
#include <icemetrics/support/error_handler.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>
#include <utility>

namespace icemetrics::detail {

/// One live scan or commit, shared by its handle and its locals: one allocation, cells included.
template <metrics_context Context, metric_enum Metric>
class operation_state {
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

    operation_state(table_pointer table, std::optional<any_reporter> replacement)
        : table_(std::move(table)), replacement_(std::move(replacement)) {
        if (operation_tracer* tracer = table_->context->options.tracer)
            guarded("tracer", [&] { span_ = tracer->start(traits::kind, table_->label); });
        start_ = clock::now();
    }

    [[gnu::always_inline]] void add(std::size_t cell, std::int64_t n) noexcept {
        cells_.add(cell, n);
    }

    void add_custom(std::string_view name, const custom_metric& more) noexcept {
        const std::lock_guard lock{custom_mutex_};
        custom_.add(name, more);
        has_custom_.store(true, std::memory_order_relaxed);
    }

    [[nodiscard]] bool ended() const noexcept { return ended_.load(std::memory_order_relaxed); }

    void stop_timer() noexcept {
        std::int64_t expected = running;
        stopped_at_.compare_exchange_strong(expected, elapsed(), std::memory_order_relaxed);
    }

    void finish(auto& describe) noexcept {
        if (ended_.exchange(true)) return;
        const std::unique_ptr<operation_span> span = std::move(span_);
        if (!span && !wanted<report_type>(table_, replacement_)) return;
        guarded("finish", [&] {
            report_type report;
            take_metrics(report.metrics);
            std::optional<typename traits::info> info = describe();
            if (!info) return;
            const context_options& options = table_->context->options;
            traits::complete(report, std::move(*info), options);
            metric_map_access::known(report.metrics).present &=
                ~options.unsupported.template bits<Metric>();
            send(report, span.get());
        });
    }

    void fail(std::string_view reason) noexcept {
        if (ended_.exchange(true)) return;
        const std::unique_ptr<operation_span> span = std::move(span_);
        if (!span && !wanted<failure_report>(table_, replacement_)) return;
        guarded("fail", [&] {
            report_type so_far;
            take_metrics(so_far.metrics);
            failure_report report{.kind = traits::kind,
                                  .reason = std::string{reason},
                                  .attempts = traits::attempts(so_far),
                                  .duration = so_far.metrics.timer(traits::duration)->total()};
            send(report, span.get());
        });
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

    [[nodiscard]] std::int64_t elapsed() const noexcept {
        const std::int64_t stopped_at = stopped_at_.load(std::memory_order_relaxed);
        return stopped_at == running ? to_nanoseconds(clock::now() - start_) : stopped_at;
    }

    void take_metrics(metric_map<Metric>& metrics) {
        cell_layout<Metric>::fill(metric_map_access::known(metrics), cells_.read());
        // Java reports one timing, so the parts that an engine supplies count as one too.
        const std::optional<timer_result> supplied = metrics.timer(traits::duration);
        metrics.set(traits::duration,
                    timer_result{1, time_unit::nanoseconds,
                                 supplied ? supplied->total_duration : elapsed()});
        if (!has_custom_.load(std::memory_order_relaxed)) return;
        const std::lock_guard lock{custom_mutex_};
        for (const auto& [name, total] : custom_.totals()) metrics.set(name, total);
    }

    template <class Report>
    void send(Report& report, operation_span* span) {
        report.table_name = table_->label;
        report.identifier = table_->identifier;
        if (span) guarded("tracer", [&] { span->end(report); });
        if (replacement_)
            replacement_->report(report);
        else
            table_->context->reporter.report(report);
    }

    typename Context::storage_type::template cells<cell_layout<Metric>::size> cells_{};
    table_pointer table_;
    std::optional<any_reporter> replacement_;
    std::unique_ptr<operation_span> span_;
    typename clock::time_point start_{};
    std::atomic<std::int64_t> stopped_at_{running};
    std::atomic<bool> ended_{false};
    std::atomic<bool> has_custom_{false};
    std::mutex custom_mutex_;
    custom_tally custom_;
};

} // namespace icemetrics::detail
