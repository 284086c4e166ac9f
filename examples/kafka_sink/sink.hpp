#pragma once

#include "mock_topic.hpp"

#include <icemetrics/otel.hpp>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace sink {

namespace im = icemetrics;

/// With `im::noop_tracer` here, all of the tracing below compiles to nothing.
using tracer_t = im::otel_tracer;

/// Stands in for an Iceberg table, and writes no files.
struct table {
    std::string name;
    int conflicts = 0; ///< How many more commits lose to another writer.
    std::vector<std::string> buffered{};
    std::int64_t snapshot_id = 1000;

    void buffer(std::string_view row) {
        if (!row.starts_with('{')) throw std::invalid_argument{"the row is not a JSON object"};
        buffered.emplace_back(row);
    }

    bool commit() {
        if (conflicts-- > 0) return false;
        buffered.clear();
        ++snapshot_id;
        return true;
    }
};

/// A row that the table refuses is skipped.
inline void put(const tracer_t& tracer, table& to, const kafka::message& record) {
    const auto span = tracer.ingest({.table = to.name,
                                     .topic = rd_kafka_topic_name(record->rkt),
                                     .partition = record->partition,
                                     .offset = record->offset},
                                    kafka::headers_of(record));
    try {
        to.buffer({static_cast<const char*>(record->payload), record->len});
    } catch (const std::invalid_argument& refusal) {
        span.fail(refusal.what(), "std::invalid_argument");
    }
}

inline void commit(const tracer_t& tracer, table& to, std::string_view commit_id) {
    const auto span = tracer.commit({.commit_id = commit_id, .group_id = "example-sink"});
    if (!to.commit()) return span.fail("another writer committed first");
    span.table_committed(to.name, to.snapshot_id);
    span.finish();
}

} // namespace sink
