#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <utility>

// What a streaming sink tells its tracer. The texts are borrowed for the length of the call.
namespace icemetrics {

struct tracing_options {
    bool enabled = false;
    /// How many ingest spans one commit span links to: the oldest. The rest are counted.
    std::size_t max_links = 128;
    /// Of the records without a valid `traceparent`, one in this many is put to the host's sampler
    /// as a new trace; with 0, none is.
    std::uint32_t new_trace_one_in = 1;
    /// False puts a record to the sampler even if its `traceparent` says that it is not sampled.
    bool skip_unsampled = true;
};

/// One record on its way into one table.
struct sink_record {
    std::string_view table{};
    std::string_view topic{};
    std::int32_t partition = 0;
    std::int64_t offset = 0;
    std::string_view op{};               ///< Of a Debezium envelope; empty without one.
    std::optional<std::int64_t> ts_ms{}; ///< Likewise.
};

/// One commit cycle.
struct sink_commit {
    std::string_view commit_id{};
    std::string_view group_id{};
    /// The cycle timed out, and commits without some of the workers' files.
    bool partial = false;
};

/// The records that go from one partition to one table, which a commit takes or leaves together.
struct sink_stream {
    std::string_view table{};
    std::string_view topic{};
    std::int32_t partition = 0;

    friend bool operator==(const sink_stream&, const sink_stream&) = default;
};

/// A record's headers in braces, or none.
using header_list = std::initializer_list<std::pair<std::string_view, std::string_view>>;

} // namespace icemetrics
