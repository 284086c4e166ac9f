"""The comparisons that the benchmarks end with, and what each is meant to reach."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Faster:
    """The peer's figure over ours, which should be at least the target."""

    work: str
    ours: str
    peer: str
    target: float | None = None


@dataclass(frozen=True)
class Costs:
    """Our figure over the peer's, which should be at most the target."""

    work: str
    ours: str
    peer: str
    target: float | None = None


ADD, WORKERS = "add/per-thread", "add/per-thread, workers/threads:"
ATOMIC = "add/std::atomic/threads:"

COMPARISONS: list[Faster | Costs] = [
    Faster("scan.add, per-thread", ADD, ATOMIC + "1", 8),
    Faster("scan.add, per-thread", ADD, "add/tbb::combinable/threads:1", 8),
    Faster("scan.add, per-thread", ADD, "add/prometheus-cpp", 10),
    Faster("scan.add, per-thread", ADD, "add/opentelemetry-cpp"),
    Faster("scan.add, per-thread", ADD, "add/Java Iceberg"),
    Faster("scan.add, 1 worker", WORKERS + "1", ATOMIC + "1"),
    Faster("scan.add, 2 workers", WORKERS + "2", ATOMIC + "2", 12),
    Faster("local.add", "add/local", ATOMIC + "1"),
    Costs("local.add", "add/local", "add/plain", 1.2),
    Costs("scan.add, atomic storage", "add/atomic storage", ATOMIC + "1", 1.1),
    Costs("scan.add, in a shared library", "add/per-thread, shared library", ADD),
    Costs("scan.add, 64 live scans", "add/alternating scans/64", "add/alternating scans/1"),
    Costs("whole scan, switched off", "scan/switched off", "scan/one clock read", 0.2),
    Costs("whole scan", "scan/per-thread", "scan/two clock reads", 3),
    Faster("whole scan", "scan/per-thread", "scan/Java Iceberg"),
    Faster("to_json", "write/to_json", "write/nlohmann", 30),
    Faster("to_json", "write/to_json", "write/Boost.JSON", 10),
    Faster("to_json", "write/to_json", "write/Java Iceberg"),
    Costs("to_json", "write/to_json", "write/memcpy"),
    Faster("parse_report", "parse/parse_report", "parse/nlohmann", 6),
    Faster("parse_report", "parse/parse_report", "parse/Boost.JSON", 1),
    Faster("parse_report", "parse/parse_report", "parse/Java Iceberg"),
    Costs("REST report, catalog stalled", "delivery/stalled/until_full",
          "delivery/a copy of the report", 3),
    Costs("otel_reporter", "export/otel, scan", "export/otel by hand, scan"),
    Costs("prometheus_reporter", "export/prometheus, scan", "export/prometheus by hand, scan"),
    Faster("an unsampled record", "tracing/unsampled", "tracing/by hand, unsampled"),
    Costs("a sampled record", "tracing/sampled", "tracing/by hand, sampled"),
    Costs("icemetrics-plan, metrics on", "plan/per-thread", "plan/noop", 1.005),
    Costs("compiling one scan", "compile/core.hpp and one scan",
          "compile/Boost.JSON and fmt headers", 1),
]
