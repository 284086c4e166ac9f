"""PyIceberg's counts beside Java's, on the recorded tables. docs/pyiceberg.md lists each cause."""

import json
import os
import re
import unittest
from pathlib import Path
from unittest import mock

from pydantic import TypeAdapter
from pyiceberg.catalog.noop import NoopCatalog
from pyiceberg.expressions import AlwaysFalse, BooleanExpression
from pyiceberg.io.pyarrow import PyArrowFileIO
from pyiceberg.manifest import ManifestContent
from pyiceberg.table import ManifestGroupPlanner, Table
from pyiceberg.table.metadata import TableMetadataUtil

from iceberg_metrics import Metrics

FIXTURES = Path(os.environ["ICEMETRICS_FIXTURES"])

# The scans that still differ once PyIceberg treats empty files and manifests as Java does.
TRACED = {
    "a negation prunes less": "orders/not-eq orders/not-in orders/not-starts-with "
    "users/not-eq-bucket users/not-starts-with-width users/not-starts-with-long legacy/random-43 "
    "legacy/random-98 legacy/random-199 seed-21/random-14",
    "a set prunes fewer manifests": "users/in-bucket users/in-truncate",
    "a null partition is not less than a value": "seed-4/random-34 legacy/random-45",
    "no extra partition before 1970": "legacy/random-80",
    "a required field of an optional struct is never null": "seed-1/random-7 seed-1/random-23 "
    "seed-1/random-29 seed-2/random-22",
    "a deletion vector has its file's size": "seed-21/random-8 seed-21/random-13 seed-21/random-35",
}


class FixtureFiles(PyArrowFileIO):
    """Finds a table's files in its folder, and notes which are opened."""

    def __init__(self, folder):
        super().__init__()
        self.folder, self.opened = folder, set()

    def new_input(self, location):
        self.opened.add(location)
        return super().new_input(str(self.folder / "metadata" / Path(location).name))


def recorded_scans(catalog):
    """Those that PyIceberg can plan: a name, the scan, and Java's line."""
    for path in sorted(FIXTURES.glob("*/*/scans.jsonl")):
        # PyIceberg reads neither Java's spelling of these types nor the last at all.
        metadata = re.sub(
            r'"(geometry|geography|variant)(\([^"]*)?"',
            '"binary"',
            next(path.parent.glob("metadata/*.metadata.json")).read_text(),
        )
        files = FixtureFiles(path.parent)
        table = Table(("db", "t"), TableMetadataUtil.parse_raw(metadata), "", files, catalog)
        for java in map(json.loads, path.read_bytes().splitlines()):
            try:
                row_filter = TypeAdapter(BooleanExpression).validate_python(java["filter"])
                scan = table.scan(row_filter, snapshot_id=java["snapshot-id"])
                files.opened.clear()
                tasks = scan.plan_files()
            except (TypeError, ValueError):  # equality deletes, or a filter that it cannot take
                continue
            yield f"{path.parent.name}/{java['name']}", scan, tasks, java


def counts_of(report):
    return {name: each["value"] for name, each in report["metrics"].items() if "value" in each}


def skipping_what_is_empty(build):
    def build_as_java(planner, spec_id):
        may_match = build(planner, spec_id)
        return lambda manifest: (
            planner.partition_filters[spec_id] != AlwaysFalse()
            and (manifest.has_added_files() or manifest.has_existing_files())
            and may_match(manifest)
        )

    return build_as_java


class RecordedTables(unittest.TestCase):
    def setUp(self):
        self.catalog, self.reports = NoopCatalog("rest"), []
        metrics = Metrics(self.catalog, on_report=lambda report, _: self.reports.append(report))
        self.addCleanup(metrics.close)

    def test_counts_are_what_pyiceberg_does_without_the_module(self):
        silent = recorded_scans(NoopCatalog("silent"))
        for (name, scan, tasks, _), _ in zip(silent, recorded_scans(self.catalog), strict=True):
            opened = set(scan.io.opened)
            deletes = [file for task in tasks for file in task.delete_files]
            expected = {
                "result-data-files": len(tasks),
                "total-file-size-in-bytes": sum(task.file.file_size_in_bytes for task in tasks),
                "result-delete-files": len(deletes),
            }
            for word, content, kept in (
                ("data", ManifestContent.DATA, "result-data-files"),
                ("delete", ManifestContent.DELETES, "indexed-delete-files"),
            ):
                listed = [m for m in scan.snapshot().manifests(scan.io) if m.content == content]
                read = [manifest for manifest in listed if manifest.manifest_path in opened]
                live = sum(len(manifest.fetch_manifest_entry(scan.io)) for manifest in read)
                expected |= {
                    f"scanned-{word}-manifests": len(read),
                    f"skipped-{word}-manifests": len(listed) - len(read),
                    f"skipped-{word}-files": live - counts_of(self.reports[-1])[kept],
                }
            self.assertLessEqual(expected.items(), counts_of(self.reports[-1]).items(), name)

    def test_counts_are_javas_but_for_the_traced_differences(self):
        build = skipping_what_is_empty(ManifestGroupPlanner._build_manifest_evaluator)
        self.enterContext(
            mock.patch.object(ManifestGroupPlanner, "_build_manifest_evaluator", build)
        )
        equal, different = [], []
        for name, scan, _, java in recorded_scans(self.catalog):
            scan.update(options={"include_empty_files": str(java["filter"] is True)}).plan_files()
            same = counts_of(java["report"]).items() <= counts_of(self.reports[-1]).items()
            (equal if same else different).append(name)
        self.assertCountEqual(different, " ".join(TRACED.values()).split())
        self.assertGreater(len(equal), 150)
        print(f"{len(equal)} scans equal Java's, and {len(different)} differ")


if __name__ == "__main__":
    unittest.main()
