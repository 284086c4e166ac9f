#pragma once

#include <icemetrics/reporters/otel/detail/otel_api.hpp>
#include <icemetrics/tracing/sink_events.hpp>

#include <opentelemetry/trace/span_context.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace icemetrics::detail {

struct ingest_link {
    otel::trace::SpanContext span;
    std::int64_t offset;
};

struct offset_range {
    std::int64_t first = INT64_MAX;
    std::int64_t last = INT64_MIN;

    void include(const offset_range& more) noexcept {
        first = (std::min)(first, more.first);
        last = (std::max)(last, more.last);
    }
};

/// The records of one stream that no commit has made durable.
struct pending_records {
    std::chrono::steady_clock::time_point oldest{};
    offset_range offsets{};
    std::int64_t count = 0;
    std::int64_t dropped_links = 0;
    std::vector<ingest_link> links{};
};

struct stream_key {
    std::string table;
    std::string topic;
    std::int32_t partition;

    operator sink_stream() const noexcept { return {table, topic, partition}; }
};

struct stream_order {
    using is_transparent = void;

    bool operator()(const sink_stream& a, const sink_stream& b) const noexcept {
        return std::tie(a.partition, a.topic, a.table) < std::tie(b.partition, b.topic, b.table);
    }
};

using pending_streams = std::map<stream_key, pending_records, stream_order>;

/// What has been ingested since the last commit: one entry a stream and at most `max_links` links,
/// however many records there are. Thread-safe.
class ingest_ledger {
public:
    explicit ingest_ledger(std::size_t max_links) noexcept : max_links_(max_links) {}

    /// `sampled` is null for a record that is only counted.
    void add(const sink_stream& stream, std::int64_t offset,
             const otel::trace::SpanContext* sampled) {
        const std::lock_guard lock{mutex_};
        auto*& entry = recent_[static_cast<std::uint32_t>(stream.partition) % recent_.size()];
        if (!entry || static_cast<sink_stream>(entry->first) != stream) entry = &entry_of(stream);
        pending_records& records = entry->second;
        records.offsets.include({offset, offset});
        ++records.count;
        if (sampled) link(records, {*sampled, offset});
    }

    /// Moves the streams that a commit covers to `taken`. `covers` runs under the lock.
    void take(pending_streams& taken, std::predicate<const sink_stream&> auto& covers) {
        const std::lock_guard lock{mutex_};
        recent_ = {};
        for (auto next = pending_.begin(); next != pending_.end();) {
            const auto entry = next++;
            if (!covers(static_cast<sink_stream>(entry->first))) continue;
            links_ -= entry->second.links.size();
            taken.insert(pending_.extract(entry));
        }
    }

    /// Takes back what a commit failed to make durable. Its links, being older, are the ones kept.
    void put_back(const pending_streams& older) {
        const std::lock_guard lock{mutex_};
        recent_ = {};
        const pending_streams newer = std::exchange(pending_, {});
        links_ = 0;
        merge(older);
        merge(newer);
    }

private:
    pending_streams::value_type& entry_of(const sink_stream& stream) {
        if (const auto found = pending_.find(stream); found != pending_.end()) return *found;
        stream_key key{std::string{stream.table}, std::string{stream.topic}, stream.partition};
        return *pending_.emplace(std::move(key), pending_records{std::chrono::steady_clock::now()})
                    .first;
    }

    void link(pending_records& from, const ingest_link& to) {
        if (links_ < max_links_) {
            from.links.push_back(to);
            ++links_;
        } else {
            ++from.dropped_links;
        }
    }

    void merge(const pending_streams& streams) {
        for (const auto& [stream, more] : streams) {
            pending_records& records = entry_of(stream).second;
            records.oldest = (std::min)(records.oldest, more.oldest);
            records.offsets.include(more.offsets);
            records.count += more.count;
            records.dropped_links += more.dropped_links;
            for (const ingest_link& each : more.links) link(records, each);
        }
    }

    std::mutex mutex_;
    pending_streams pending_;
    std::array<pending_streams::value_type*, 64> recent_{}; // by partition, to spare the search
    std::size_t links_ = 0;
    std::size_t max_links_;
};

} // namespace icemetrics::detail
