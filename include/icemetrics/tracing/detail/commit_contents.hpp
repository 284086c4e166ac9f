#pragma once

#include <icemetrics/reporters/otel/detail/otel_api.hpp>
#include <icemetrics/support/detail/valid_utf8.hpp>
#include <icemetrics/support/error_handler.hpp>
#include <icemetrics/tracing/detail/ingest_ledger.hpp>
#include <icemetrics/tracing/detail/ingest_span.hpp>

#include <opentelemetry/trace/span.h>
#include <opentelemetry/trace/span_context_kv_iterable.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// What a commit span says of the records that it covers.
namespace icemetrics::detail {

/// The links of some streams, as the API takes them. It borrows the streams.
class links_of final : public otel::trace::SpanContextKeyValueIterable {
public:
    explicit links_of(const pending_streams& streams) noexcept : streams_(&streams) {}

    bool ForEachKeyValue(otel::nostd::function_ref<bool(otel::trace::SpanContext,
                                                        const otel::common::KeyValueIterable&)>
                             visit) const noexcept override {
        bool go_on = true;
        guarded("tracer", [&] {
            for (const auto& [stream, records] : *streams_)
                for (const ingest_link& link : records.links)
                    go_on =
                        go_on && visit(link.span, record_attributes<4>{stream, link.offset}.list);
        });
        return go_on;
    }

    [[nodiscard]] std::size_t size() const noexcept override {
        std::size_t count = 0;
        for (const auto& entry : *streams_) count += entry.second.links.size();
        return count;
    }

private:
    const pending_streams* streams_;
};

inline void set_texts(otel::trace::Span& span, const char* key,
                      const std::vector<std::string>& texts) {
    std::vector<otel::nostd::string_view> views;
    views.reserve(texts.size());
    for (const std::string& text : texts) views.push_back(otel_text(text));
    span.SetAttribute(
        key, otel::nostd::span<const otel::nostd::string_view>{views.data(), views.size()});
}

/// `topic/partition:first-last` for each partition, whichever tables its records went to.
inline std::vector<std::string> offset_ranges_of(const pending_streams& streams) {
    std::map<std::pair<std::string_view, std::int32_t>, offset_range> partitions;
    for (const auto& [stream, records] : streams)
        partitions[{stream.topic, stream.partition}].include(records.offsets);
    std::vector<std::string> texts;
    texts.reserve(partitions.size());
    for (const auto& [partition, offsets] : partitions)
        texts.push_back(std::string{valid_utf8{partition.first}.view()} + '/' +
                        std::to_string(partition.second) + ':' + std::to_string(offsets.first) +
                        '-' + std::to_string(offsets.last));
    return texts;
}

inline void describe_records(otel::trace::Span& span, const pending_streams& streams) {
    std::int64_t count = 0, dropped_links = 0;
    for (const auto& entry : streams) {
        count += entry.second.count;
        dropped_links += entry.second.dropped_links;
    }
    span.SetAttribute("iceberg.records", count);
    span.SetAttribute("iceberg.dropped-links", dropped_links);
    if (!streams.empty()) set_texts(span, "kafka.offset-ranges", offset_ranges_of(streams));
}

/// How long the oldest record has waited by now.
inline void describe_lag(otel::trace::Span& span, const pending_streams& streams) {
    if (streams.empty()) return;
    const auto now = std::chrono::steady_clock::now();
    auto oldest = now;
    for (const auto& entry : streams) oldest = (std::min)(oldest, entry.second.oldest);
    span.SetAttribute("iceberg.commit-lag-ms",
                      std::chrono::duration<double, std::milli>{now - oldest}.count());
}

} // namespace icemetrics::detail
