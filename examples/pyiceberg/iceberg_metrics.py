"""Scan and commit reports for PyIceberg 0.12, through the shared library of icemetrics.

    catalog = load_catalog("prod")
    Metrics(catalog, {"metrics-reporter-impl": "logging,rest"})

From then on the scans and commits of that catalog's tables report. PyIceberg has no hook for this,
so importing the module wraps its planning and committing. The library is found by the system's
loader, or at $ICEMETRICS_LIBRARY.
"""

import atexit
import ctypes as c
import json
import logging
import multiprocessing
import os
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import pyiceberg
import requests
from pyiceberg import expressions
from pyiceberg.catalog import Catalog
from pyiceberg.catalog.rest import RestCatalog
from pyiceberg.expressions import literals
from pyiceberg.expressions.visitors import bind, extract_field_ids
from pyiceberg.manifest import (DataFile, DataFileContent, ManifestContent, ManifestEntry,
                                ManifestFile)
from pyiceberg.table import (CreateTableTransaction, DataScan, FileScanTask, ManifestGroupPlanner,
                             Table, Transaction)
from pyiceberg.table.update import AddSnapshotUpdate
from pyiceberg.typedef import Identifier
from urllib3.exceptions import NewConnectionError

log = logging.getLogger("icemetrics")

# ---- The part of icemetrics.h that is used here

Handle = int | None
pointer, size, i64 = c.c_void_p, c.c_size_t, c.c_int64


def struct(**members: Any) -> Any:
    return type("struct", (c.Structure,), {"_fields_": list(members.items())})


Text = struct(data=c.c_char_p, size=size)
Pair = struct(key=Text, value=Text)
Pairs = c.POINTER(Pair)
Error = struct(message=c.c_char * 511, kind=c.c_uint8)
Literal = struct(kind=c.c_int, integer=i64, floating=c.c_double, string=Text)
Request = struct(struct_size=size, method=Text, url=Text, origin=Text, path=Text, headers=Pairs,
                 header_count=size, body=Text, timeout_ms=i64)
Response = struct(struct_size=size, status=c.c_int, failure=c.c_int, retry_after=c.c_char * 64,
                  failure_text=c.c_char * 256)
OnLine = c.CFUNCTYPE(None, pointer, c.c_char_p, size)
OnReport = c.CFUNCTYPE(None, pointer, c.c_char_p, size, pointer)
Send = c.CFUNCTYPE(None, pointer, c.POINTER(Request), c.POINTER(Response))
Options = struct(struct_size=size, properties=Pairs, property_count=size, on_report=OnReport,
                 on_log=OnLine, user_data=pointer, unsupported=pointer, unsupported_count=size,
                 flags=c.c_uint64, send=Send, capture=pointer, release=pointer)
ScanInfo = struct(struct_size=size, snapshot_id=i64, schema_id=c.c_int32,
                  field_ids=c.POINTER(c.c_int32), field_names=c.POINTER(Text), field_count=size,
                  filter=pointer, metadata=Pairs, metadata_count=size)
CommitInfo = struct(struct_size=size, snapshot_id=i64, sequence_number=i64, operation=Text,
                    summary=Pairs, summary_count=size, metadata=Pairs, metadata_count=size)

INTEGER, FLOATING, STRING, BOOLEAN, DATE, TIME, TIMESTAMP = range(7)
INTERRUPTED, UNREACHABLE = COUNT, BYTES = range(2)
OPERATORS = ["is-null", "not-null", "is-nan", "not-nan", "lt", "lt-eq", "gt", "gt-eq", "eq",
             "not-eq", "starts-with", "not-starts-with", "in", "not-in"]  # from 1

lib = c.CDLL(os.environ.get("ICEMETRICS_LIBRARY", "libicemetrics.so.0"))
SIGNATURES: dict[str, list[Any]] = {  # the result, then the arguments
    "set_error_handler": [None, OnLine, pointer],
    "report_explain": [c.c_char_p, pointer, pointer],
    "context_open": [pointer, c.POINTER(Options), c.POINTER(Error)],
    "context_flush": [c.c_int, pointer, i64],
    "table_open": [pointer, pointer, Text, c.POINTER(Text), size, Text, pointer],
    "metric_declare": [pointer, pointer, Text, c.c_int, pointer],
    "filter_predicate": [pointer, c.c_int, Text, Text, c.POINTER(Literal), size, pointer],
    "filter_constant": [pointer, c.c_int, pointer],
    "scan_add": [None, pointer, pointer, i64],
    "scan_finish": [None, pointer, c.POINTER(ScanInfo)],
    "commit_finish": [None, pointer, c.POINTER(CommitInfo)],
    **dict.fromkeys(["scan_start", "commit_start", "filter_not"], [pointer, pointer]),
    **dict.fromkeys(["filter_and", "filter_or"], [pointer, pointer, pointer]),
    **dict.fromkeys(["scan_fail", "commit_fail"], [None, pointer, Text, pointer]),
    **dict.fromkeys(["context_close", "table_free", "metric_free", "filter_free", "scan_stop_timer",
                     "scan_free", "commit_attempt", "commit_free"], [None, pointer]),
}
for name, (result, *arguments) in SIGNATURES.items():
    function = getattr(lib, f"icemetrics_{name}")
    function.restype, function.argtypes = result, arguments


def text(string: str) -> Any:
    encoded = string.encode(errors="replace")
    return Text(encoded, len(encoded))


def array(of: Any, items: Iterable[Any]) -> tuple[Any, int]:
    """With its length, as the structs and functions take it."""
    listed = list(items)
    return (of * len(listed))(*listed), len(listed)


def pairs(mapping: Mapping[str, str]) -> tuple[Any, int]:
    return array(Pair, (Pair(text(key), text(value)) for key, value in mapping.items()))


ENGINE = pairs({"engine-name": "pyiceberg", "engine-version": pyiceberg.__version__})
on_error = OnLine(lambda _, line, __: log.warning("%s", line.decode()))
on_log = OnLine(lambda _, line, __: log.info("%s", line.decode()))
lib.icemetrics_set_error_handler(on_error, None)


# ---- Where reports go

class Metrics:
    """Makes a catalog's scans and commits report, until `close` or the interpreter's exit.

    `properties` choose the reporters: `logging` writes to the logger "icemetrics", and `rest` posts
    through a REST catalog's own session. `on_report` gets each report and its explanation.
    """

    of_catalog: dict[Catalog | None, "Metrics"] = {}

    def __init__(self, catalog: Catalog, properties: Mapping[str, str] | None = None,
                 on_report: Callable[[dict[str, Any], str], object] | None = None) -> None:
        self._catalog, self._first_process = catalog, os.getpid()
        route = {key: catalog.properties[key] for key in ("uri", "prefix", "namespace-separator")
                 if key in catalog.properties and isinstance(catalog, RestCatalog)}
        self._options = Options(c.sizeof(Options), *pairs(route | dict(properties or {})),
                                on_log=on_log, send=Send(self._send))
        if on_report:
            self._options.on_report = OnReport(lambda _, body, __, report: on_report(
                json.loads(body), (lib.icemetrics_report_explain(report, None) or b"").decode()))
        self._contexts: dict[int, Handle] = {}
        self._sessions: dict[int, requests.Session] = {}
        self._context()
        Metrics.of_catalog[catalog] = self
        atexit.register(self.close)  # `send` needs the interpreter, and so cannot wait for C's exit

    def close(self) -> None:
        """Delivers what is queued. The context is never freed, since other threads may be in it."""
        if Metrics.of_catalog.get(self._catalog) is self:
            del Metrics.of_catalog[self._catalog]
        lib.icemetrics_context_close(self._contexts.get(os.getpid()))

    def _context(self) -> Handle:
        """A forked child opens its own."""
        if os.getpid() not in self._contexts:
            error = Error()
            if not (opened := lib.icemetrics_context_open(self._options, error)):
                raise ValueError(error.message.decode())
            if self._contexts.setdefault(os.getpid(), opened) != opened:
                lib.icemetrics_context_close(opened)
        return self._contexts[os.getpid()]

    def _session(self) -> requests.Session:
        """A forked child must not share its parent's connections."""
        assert isinstance(self._catalog, RestCatalog)
        if os.getpid() == self._first_process:
            return self._catalog._session
        if os.getpid() not in self._sessions:
            self._sessions[os.getpid()] = self._catalog._create_session()
        return self._sessions[os.getpid()]

    def _send(self, _: Handle, request_pointer: Any, response_pointer: Any) -> None:
        request, response = request_pointer.contents, response_pointer.contents
        headers = {each.key.data.decode(): each.value.data.decode()
                   for each in request.headers[:request.header_count]}
        try:
            answer = self._session().post(
                request.url.data.decode(), request.body.data, headers=headers,
                timeout=request.timeout_ms / 1000, allow_redirects=False)
            response.status = answer.status_code
            response.retry_after = answer.headers.get("Retry-After", "").encode()[:63]
        except Exception as failure:
            cause = getattr(next(iter(failure.args), None), "reason", None)
            response.failure = UNREACHABLE if isinstance(cause, NewConnectionError) else INTERRUPTED
            response.failure_text = type(failure).__name__.encode()  # its text may quote a secret

    @contextmanager
    def operations(self, kind: str, table: Identifier, count: int = 1) -> Iterator[list[Handle]]:
        """So many scans or commits. An exception fails them, under its type: its text has data."""
        start, fail, free = (getattr(lib, f"icemetrics_{kind}_{step}")
                             for step in ("start", "fail", "free"))
        *levels, own = map(text, table)
        opened = lib.icemetrics_table_open(self._context(), text(self._catalog.name),
                                           *array(Text, levels), own, None)
        started = [start(opened) for _ in range(count)]
        try:
            yield started
        except BaseException as failure:
            for each in started:
                fail(each, text(type(failure).__name__), None)
            raise
        finally:
            for each in started:
                free(each)
            lib.icemetrics_table_free(opened)
            if multiprocessing.parent_process():  # such a child ends with no `atexit`, or is killed
                lib.icemetrics_context_flush(self._context(), 2000)

    def add(self, scan: Handle, counts: Mapping[str, int]) -> None:
        for name, count in counts.items():
            unit = BYTES if name.endswith("bytes") else COUNT
            metric = lib.icemetrics_metric_declare(self._context(), text(name), unit, None)
            lib.icemetrics_scan_add(scan, metric, count)
            lib.icemetrics_metric_free(metric)


# ---- Filters

def literal_of(given: Any) -> Any:
    value = given.value
    for kind, of in ((DATE, literals.DateLiteral), (TIME, literals.TimeLiteral),
                     (TIMESTAMP, literals.TimestampLiteral), (BOOLEAN, literals.BooleanLiteral)):
        if isinstance(given, of):
            return Literal(kind, value)
    if isinstance(value, int):
        return Literal(INTEGER, value)
    if isinstance(value, float):
        return Literal(FLOATING, floating=value)
    spelled = value.hex().upper() if isinstance(value, bytes) else str(value)
    return Literal(STRING, string=text(spelled))


def filter_of(node: Any) -> Any:
    """With its real literals, which the library masks. Null, and so true, if it is bound."""
    if isinstance(node, (expressions.AlwaysTrue, expressions.AlwaysFalse)):
        return lib.icemetrics_filter_constant(isinstance(node, expressions.AlwaysTrue), None)
    if isinstance(node, expressions.Not):
        return lib.icemetrics_filter_not(filter_of(node.child))
    if isinstance(node, (expressions.And, expressions.Or)):
        join = lib.icemetrics_filter_and if node.type == "and" else lib.icemetrics_filter_or
        return join(filter_of(node.left), filter_of(node.right))
    if not isinstance(node, expressions.UnboundPredicate):
        return None
    predicate: Any = node
    values = getattr(node, "literals", [predicate.literal] if hasattr(node, "literal") else [])
    return lib.icemetrics_filter_predicate(
        OPERATORS.index(predicate.type) + 1, text(predicate.term.name), text(""),
        *array(Literal, map(literal_of, values)), None)


# ---- Scans

class CountingPlanner(ManifestGroupPlanner):
    """PyIceberg's planner, which notes what it opens, skips and keeps. Those are added up here,
    since a call through ctypes for each file would cost more than all else that is done."""

    def __init__(self, scan: DataScan) -> None:
        super().__init__(scan.table_metadata, scan.io, scan.row_filter, scan.case_sensitive,
                         scan.options)
        self.opened: list[ManifestContent] = []
        self.skipped: list[DataFileContent] = []  # appending is safe on the planner's threads
        self.indexed: list[DataFile] = []

    def _check_sequence_number(self, min_sequence_number: int,  # type: ignore[override]
                               manifest: ManifestFile) -> bool:
        if opens := super()._check_sequence_number(min_sequence_number, manifest):
            self.opened.append(manifest.content)
        return opens

    def _noting_skips(self, keeps: Callable[[DataFile], bool]) -> Callable[[DataFile], bool]:
        def noted(file: DataFile) -> bool:
            if keeps(file):
                return True
            self.skipped.append(file.content)
            return False
        return noted

    def _build_partition_evaluator(self, spec_id: int) -> Callable[[DataFile], bool]:
        return self._noting_skips(super()._build_partition_evaluator(spec_id))

    def _build_metrics_evaluator(self) -> Callable[[DataFile], bool]:
        return self._noting_skips(super()._build_metrics_evaluator())

    def plan_manifest_entries(
            self, manifests: Iterable[ManifestFile]) -> Iterator[list[ManifestEntry]]:
        for entries in super().plan_manifest_entries(manifests):
            if entries and entries[0].data_file.content != DataFileContent.DATA:
                self.indexed += (entry.data_file for entry in entries)
            yield entries

    def counts(self, manifests: list[ManifestFile], tasks: list[FileScanTask]) -> dict[str, int]:
        """By Java's rules: a delete file counts again for each data file that it applies to."""
        deletes = [file for task in tasks for file in task.delete_files]
        vectors = sum(file.file_format == "PUFFIN" for file in self.indexed)
        counts = {
            "result-data-files": len(tasks),
            "total-file-size-in-bytes": sum(task.file.file_size_in_bytes for task in tasks),
            "result-delete-files": len(deletes),
            "total-delete-file-size-in-bytes": sum(file.file_size_in_bytes for file in deletes),
            "skipped-data-files": self.skipped.count(DataFileContent.DATA),
            "skipped-delete-files": len(self.skipped) - self.skipped.count(DataFileContent.DATA),
            "indexed-delete-files": len(self.indexed),
            "positional-delete-files": len(self.indexed) - vectors,
            "dvs": vectors}
        for word, content in (("data", ManifestContent.DATA), ("delete", ManifestContent.DELETES)):
            total = sum(manifest.content == content for manifest in manifests)
            counts |= {f"total-{word}-manifests": total,
                       f"scanned-{word}-manifests": self.opened.count(content),
                       f"skipped-{word}-manifests": total - self.opened.count(content)}
        return counts


def finish_scan(handle: Handle, scan: DataScan, snapshot_id: int) -> None:
    """The projection is the selected columns and those that the filter uses."""
    schema, selected = scan.table_metadata.schema(), scan.projection()
    used = extract_field_ids(bind(schema, scan.row_filter, scan.case_sensitive))
    names = {id_: schema.find_column_name(id_) for id_ in used}
    names |= {id_: selected.find_column_name(id_) for id_ in selected.field_ids}
    ids = sorted(names)
    row_filter = filter_of(scan.row_filter)
    lib.icemetrics_scan_finish(handle, ScanInfo(
        c.sizeof(ScanInfo), snapshot_id, selected.schema_id, array(c.c_int32, ids)[0],
        *array(Text, (text(names[id_] or "") for id_ in ids)), row_filter, *ENGINE))
    lib.icemetrics_filter_free(row_filter)


def plan_and_report(scan: DataScan) -> Iterable[FileScanTask]:
    metrics, snapshot = Metrics.of_catalog.get(scan.catalog), scan.snapshot()
    if not metrics or not snapshot or not scan.table_identifier:
        return plan_silently(scan)
    with metrics.operations("scan", scan.table_identifier) as [handle]:
        planner, manifests = CountingPlanner(scan), snapshot.manifests(scan.io)
        tasks = list(planner.plan_files(manifests))
        lib.icemetrics_scan_stop_timer(handle)
        metrics.add(handle, planner.counts(manifests, tasks))
        finish_scan(handle, scan, snapshot.snapshot_id)
        return tasks


# ---- Commits

running = threading.local()  # `commits`: those of the transaction that this thread commits


def reporting(commit_transaction: Callable[[Any], Table]) -> Callable[[Transaction], Table]:
    """A transaction has a report for each of its snapshots."""
    def commit_and_report(transaction: Transaction) -> Table:
        table, metrics = transaction._table, Metrics.of_catalog.get(transaction._table.catalog)
        ids = [update.snapshot.snapshot_id for update in transaction._updates
               if isinstance(update, AddSnapshotUpdate)]
        if not metrics or not ids:
            return commit_transaction(transaction)
        with metrics.operations("commit", table.name(), len(ids)) as commits:
            running.commits = commits
            try:
                count_attempt()
                committed = commit_transaction(transaction)
            finally:
                running.commits = []
            for commit, snapshot in zip(commits, map(committed.metadata.snapshot_by_id, ids)):
                if snapshot and snapshot.summary:
                    lib.icemetrics_commit_finish(commit, CommitInfo(
                        c.sizeof(CommitInfo), snapshot.snapshot_id, snapshot.sequence_number or 0,
                        text(snapshot.summary.operation.value),
                        *pairs(snapshot.summary.additional_properties), *ENGINE))
            return committed
    return commit_and_report


def count_attempt() -> None:
    for commit in getattr(running, "commits", []):
        lib.icemetrics_commit_attempt(commit)


def stage_again_and_count(transaction: Transaction) -> None:
    stage_again(transaction)
    count_attempt()


plan_silently, stage_again = DataScan._plan_files_local, Transaction._rebuild_snapshot_updates
setattr(DataScan, "_plan_files_local", plan_and_report)
setattr(Transaction, "_rebuild_snapshot_updates", stage_again_and_count)
for committer in (Transaction, CreateTableTransaction):
    setattr(committer, "commit_transaction", reporting(committer.commit_transaction))
