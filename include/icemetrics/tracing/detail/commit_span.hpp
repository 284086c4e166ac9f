#pragma once

#include <icemetrics/reporters/otel/detail/otel_api.hpp>
#include <icemetrics/support/detail/valid_utf8.hpp>
#include <icemetrics/support/error_handler.hpp>
#include <icemetrics/tracing/detail/commit_contents.hpp>
#include <icemetrics/tracing/detail/current_span.hpp>
#include <icemetrics/tracing/detail/ingest_ledger.hpp>
#include <icemetrics/tracing/detail/tracer_state.hpp>
#include <icemetrics/tracing/sink_events.hpp>

#include <concepts>
#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace icemetrics::detail {

/// Covers one commit cycle, and the records whose spans had ended at its start: under ABI 1 a span
/// can get links only then. It belongs to one scope on one thread.
///
/// The first `finish` or `fail` ends it. Leaving the scope without either counts as a failure.
class [[maybe_unused]] commit_span {
public:
    /// With no `tracer` it does nothing.
    commit_span(const std::shared_ptr<tracer_state>& tracer, const sink_commit& commit,
                std::predicate<const sink_stream&> auto& covers) noexcept {
        if (!tracer) return;
        const bool started = guarded("tracer", [&] {
            cycle_ = std::make_unique<cycle>(tracer);
            tracer->ledger.take(cycle_->streams, covers);
            start_span(commit);
        });
        if (!started) fail({});
    }

    commit_span(const commit_span&) = delete;
    commit_span& operator=(const commit_span&) = delete;

    ~commit_span() {
        if (!cycle_) return;
        fail(std::uncaught_exceptions() > cycle_->exceptions ? left_by_exception
                                                             : "left without finish");
    }

    /// One table has its new snapshot. Its records stay durable even if the cycle then fails.
    void table_committed(std::string_view table, std::int64_t snapshot_id) const noexcept {
        if (cycle_) guarded("tracer", [&] { cycle_->snapshots.emplace_back(table, snapshot_id); });
    }

    /// All that the cycle covers is durable.
    void finish() const noexcept {
        const std::unique_ptr<cycle> ended = std::move(cycle_);
        if (!ended || !ended->span) return;
        guarded("tracer", [&] {
            describe_snapshots(*ended);
            describe_lag(ended->span->get(), ended->streams);
        });
    }

    /// Sets the status and the `exception` event. The records of tables without a new snapshot go
    /// to the next commit, with their links.
    void fail(std::string_view message, std::string_view type = {}) const noexcept {
        const std::unique_ptr<cycle> ended = std::move(cycle_);
        if (!ended) return;
        guarded("tracer", [&] {
            std::set<std::string_view> durable;
            for (const auto& snapshot : ended->snapshots) durable.insert(snapshot.first);
            std::erase_if(ended->streams,
                          [&](const auto& entry) { return durable.contains(entry.first.table); });
            ended->tracer->ledger.put_back(ended->streams);
            if (ended->span) describe_snapshots(*ended);
        });
        if (ended->span) ended->span->fail(message, type);
    }

private:
    struct cycle {
        explicit cycle(std::shared_ptr<tracer_state> of) noexcept : tracer(std::move(of)) {}

        std::shared_ptr<tracer_state> tracer;
        int exceptions = std::uncaught_exceptions();
        pending_streams streams;
        std::vector<std::pair<std::string, std::int64_t>> snapshots;
        std::optional<current_span> span;
    };

    void start_span(const sink_commit& commit) {
        const valid_utf8 commit_id{commit.commit_id}, group_id{commit.group_id};
        attribute_list<4> attributes;
        attributes.add_text("iceberg.stage", "durability");
        attributes.add_text("iceberg.commit-id", commit_id.view());
        attributes.add_text("kafka.connect.group-id", group_id.view());
        attributes.add("iceberg.partial-commit", commit.partial);
        const span_source& source = cycle_->tracer->source;
        if (span_ptr span = source.start("iceberg-sink-commit", attributes, source.as_root(),
                                         links_of{cycle_->streams}))
            describe_records(cycle_->span.emplace(std::move(span)).get(), cycle_->streams);
    }

    static void describe_snapshots(const cycle& ended) {
        std::vector<std::string> tables;
        std::vector<std::int64_t> ids;
        for (const auto& [table, id] : ended.snapshots) {
            tables.emplace_back(valid_utf8{table}.view());
            ids.push_back(id);
        }
        otel::trace::Span& span = ended.span->get();
        const std::set<std::string_view> distinct(tables.begin(), tables.end());
        span.SetAttribute("iceberg.tables", static_cast<std::int64_t>(distinct.size()));
        if (ids.empty()) return;
        if (distinct.size() == 1) span.SetAttribute(otel_text(snapshot_id_key), ids.back());
        set_texts(span, "iceberg.table.names", tables);
        span.SetAttribute("iceberg.snapshot.ids",
                          otel::nostd::span<const std::int64_t>{ids.data(), ids.size()});
    }

    mutable std::unique_ptr<cycle> cycle_; // null once ended
};

} // namespace icemetrics::detail
