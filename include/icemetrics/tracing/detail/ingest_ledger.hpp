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
    std::uint64_t number; ///< How many sampled records came before it.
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

/// What has been ingested since the last commit: one entry a stream, however many records there
/// are. Each has room for `max_links` links, since a commit may take it alone; so a stream that
/// stays behind costs the others none. Thread-safe.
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
        if (sampled) link(records, {*sampled, offset, sampled_++});
    }

    /// Moves the streams that a commit covers to `taken`, with the oldest `max_links` of all their
    /// links. `covers` runs under the lock.
    void take(pending_streams& taken, std::predicate<const sink_stream&> auto& covers) {
        std::unique_lock lock{mutex_};
        recent_ = {};
        for (auto next = pending_.begin(); next != pending_.end();) {
            const auto entry = next++;
            if (covers(static_cast<sink_stream>(entry->first)))
                taken.insert(pending_.extract(entry));
        }
        lock.unlock();
        keep_oldest_links(taken);
    }

    /// Takes back what a commit failed to make durable. Its links, being older, are the ones kept.
    void put_back(const pending_streams& older) {
        const std::lock_guard lock{mutex_};
        recent_ = {};
        const pending_streams newer = std::exchange(pending_, {});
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

    void link(pending_records& from, const ingest_link& to) const {
        if (from.links.size() < max_links_)
            from.links.push_back(to);
        else
            ++from.dropped_links;
    }

    void keep_oldest_links(pending_streams& streams) const {
        std::vector<std::uint64_t> numbers;
        for (const auto& entry : streams)
            for (const ingest_link& each : entry.second.links) numbers.push_back(each.number);
        if (numbers.size() <= max_links_) return;
        const auto first_dropped = numbers.begin() + static_cast<std::ptrdiff_t>(max_links_);
        std::nth_element(numbers.begin(), first_dropped, numbers.end());
        const auto is_dropped = [&](const ingest_link& one) {
            return one.number >= *first_dropped;
        };
        for (auto& [stream, records] : streams)
            records.dropped_links +=
                static_cast<std::int64_t>(std::erase_if(records.links, is_dropped));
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
    std::uint64_t sampled_ = 0;
    std::size_t max_links_;
};

} // namespace icemetrics::detail
