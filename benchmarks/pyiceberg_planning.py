"""PyIceberg's planning of 20,000 files, with reports and without.

examples/pyiceberg/run benchmarks/pyiceberg_planning.py
"""

import gc
import tempfile
import time
from statistics import median, quantiles

from pyiceberg.catalog.sql import SqlCatalog
from pyiceberg.conversions import to_bytes
from pyiceberg.manifest import DataFile, DataFileContent, FileFormat
from pyiceberg.schema import Schema
from pyiceberg.table import Table
from pyiceberg.typedef import Record
from pyiceberg.types import LongType, NestedField

from iceberg_metrics import Metrics

MANIFESTS, FILES_EACH, PAIRS = 20, 1000, 61


def file_with(number: int) -> DataFile:
    bound = {1: to_bytes(LongType(), number)}
    return DataFile.from_args(
        content=DataFileContent.DATA,
        file_path=f"data/{number}.parquet",
        file_format=FileFormat.PARQUET,
        partition=Record(),
        record_count=1000,
        file_size_in_bytes=1 << 27,
        column_sizes={1: 1 << 27},
        value_counts={1: 1000},
        null_value_counts={1: 0},
        nan_value_counts={},
        lower_bounds=bound,
        upper_bounds=bound,
    )


def seconds_to_plan(table: Table, row_filter: str, files: int) -> float:
    gc.collect()
    start = time.process_time()
    tasks = list(table.scan(row_filter).plan_files())
    took = time.process_time() - start
    assert len(tasks) == files
    return took


with tempfile.TemporaryDirectory() as folder:
    silent, reporting = (
        SqlCatalog("bench", uri=f"sqlite:///{folder}/catalog", warehouse=f"file://{folder}")
        for _ in range(2)
    )
    silent.create_namespace("db")
    plain = silent.create_table("db.t", Schema(NestedField(1, "id", LongType())))
    for first in range(0, MANIFESTS * FILES_EACH, FILES_EACH):
        with (
            plain.transaction() as transaction,
            transaction.update_snapshot().fast_append() as append,
        ):
            for number in range(first, first + FILES_EACH):
                append.append_data_file(file_with(number))
    explanations: list[str] = []
    Metrics(reporting, on_report=lambda _, explanation: explanations.append(explanation))
    watched = reporting.load_table("db.t")

    for case in (("id >= 0", 20_000), ("id >= 19000", 1000)):
        times: dict[bool, list[float]] = {False: [], True: []}
        for pair in range(PAIRS):
            for reports in (pair % 2 == 0, pair % 2 == 1):
                times[reports].append(seconds_to_plan(watched if reports else plain, *case))
        low, middle, high = quantiles(on / off for on, off in zip(times[True], times[False]))
        print(
            f"{case[1]:,} of 20,000 files kept: {median(times[False]):.3f} s without reports, "
            f"{middle:.3f}x with; half of the pairs lie between {low:.2f}x and {high:.2f}x"
        )
    assert len(explanations) == 2 * PAIRS
