// A streaming sink, compiled with and without its tracing.
#include <icemetrics/core.hpp>

#include <span>

#ifdef INSTRUMENTED
#define TRACING(...) __VA_ARGS__
#else
#define TRACING(...)
#endif

namespace im = icemetrics;

struct record {
    std::string_view topic;
    int partition;
    long offset;
    std::span<const std::pair<std::string_view, std::string_view>> headers;
};

struct sink {
    long snapshot_id = 0;
    TRACING([[no_unique_address]] im::noop_tracer tracer{{.enabled = false}};)
};
static_assert(sizeof(sink) == sizeof(long));

bool buffer(const record& row);
bool append_files(long snapshot_id);

long put([[maybe_unused]] const sink& self, std::span<const record> records) {
    long buffered = 0;
    for (const record& row : records) {
        TRACING(auto span = self.tracer.ingest({"db.t", row.topic, row.partition, row.offset},
                                               row.headers);)
        const bool taken = buffer(row);
        TRACING(if (!taken) span.fail("refused");)
        buffered += taken;
    }
    return buffered;
}

bool commit(sink& self) {
    TRACING(auto span = self.tracer.commit({.commit_id = "1", .group_id = "sink"});)
    if (!append_files(self.snapshot_id)) {
        TRACING(span.fail("conflict");)
        return false;
    }
    ++self.snapshot_id;
    TRACING(span.table_committed("db.t", self.snapshot_id);)
    TRACING(span.finish();)
    return true;
}
