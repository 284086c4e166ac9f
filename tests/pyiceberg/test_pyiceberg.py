"""examples/pyiceberg in the released PyIceberg. Run it through examples/pyiceberg/run."""

import json
import multiprocessing
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime, time, timedelta
from pathlib import Path

import pyarrow as pa
from pyiceberg.catalog.rest import RestCatalog
from pyiceberg.catalog.sql import SqlCatalog
from pyiceberg.exceptions import CommitFailedException
from pyiceberg.expressions import EqualTo, In, IsNull

import iceberg_metrics
from iceberg_metrics import Metrics
from loopback_catalog import loopback_catalog

ROWS = pa.table(
    {
        "id": [1, 2],
        "city": ["Oslo", "Lima"],
        "day": [date(2020, 1, 1)] * 2,
        "at": [datetime(2020, 1, 1)] * 2,
        "time": [time(1)] * 2,
    }
)
inherited = None


def value(report, name):
    return report["metrics"][name]["value"]


def plan_inherited(_):
    return len(inherited.scan().plan_files())


def plan_anew(uri):
    catalog = RestCatalog("prod", uri=uri, token="secret")
    Metrics(catalog, {"metrics-reporter-impl": "rest"})
    return len(catalog.load_table("sales.orders").scan().plan_files())


class WithATable(unittest.TestCase):
    def setUp(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        self.catalog = SqlCatalog(
            "local", uri=f"sqlite:///{folder}/db", warehouse=f"file://{folder}"
        )
        self.addCleanup(self.catalog.close)
        self.catalog.create_namespace("sales")
        self.table = self.catalog.create_table("sales.orders", ROWS.schema)
        self.table.append(ROWS)
        self.reports = []
        self.addCleanup(
            Metrics(self.catalog, on_report=lambda report, _: self.reports.append(report)).close
        )


class InProcess(WithATable):
    def test_the_tour_explains_a_commit_and_a_scan(self):
        printed = subprocess.check_output(
            [sys.executable, Path(iceberg_metrics.__file__).with_name("tour.py")], text=True
        )
        self.assertRegex(printed, r"(?s)Commit to demo.sales.orders.*3 of 8 scanned.*3 of 9 kept")

    def test_each_snapshot_of_a_transaction_reports_its_summary(self):
        self.table.overwrite(ROWS)
        self.assertEqual([report["operation"] for report in self.reports], ["delete", "append"])
        for report, snapshot in zip(self.reports, self.table.snapshots()[1:], strict=True):
            self.assertEqual(
                (report["table-name"], report["snapshot-id"], report["sequence-number"]),
                ("local.sales.orders", snapshot.snapshot_id, snapshot.sequence_number),
            )
            self.assertEqual(value(report, "total-records"), int(snapshot.summary["total-records"]))

    def test_a_table_that_is_created_with_data_reports(self):
        with self.catalog.create_table_transaction("sales.new", ROWS.schema) as creating:
            creating.append(ROWS)
        self.assertEqual([value(report, "added-records") for report in self.reports], [2])

    def test_a_retried_commit_counts_its_tries_and_its_records_once(self):
        stale = self.catalog.load_table("sales.orders")
        self.table.append(ROWS)
        with self.assertLogs("pyiceberg"):
            stale.append(ROWS)
        self.assertEqual(
            [
                value(self.reports[1], name)
                for name in ("attempts", "added-records", "total-records")
            ],
            [2, 2, 6],
        )

    def test_failures_are_reported_by_their_type_alone_and_still_raised(self):
        self.table.transaction().set_properties(
            {"commit.retry.num-retries": "0"}
        ).commit_transaction()
        stale = self.catalog.load_table("sales.orders")
        self.table.append(ROWS)
        self.assertRaises(CommitFailedException, stale.append, ROWS)
        self.assertRaises(ValueError, self.table.scan("secret = 1").plan_files)
        self.assertEqual(
            [report["reason"] for report in self.reports[1:]],
            ["CommitFailedException", "ValueError"],
        )

    def test_literals_are_masked_as_what_they_are(self):
        scan = self.table.scan(
            EqualTo("day", date.today() - timedelta(9)) & EqualTo("at", datetime(2020, 1, 1)),
            ("id",),
        )
        scan.filter(
            EqualTo("time", time(1)) | ~In("city", ["Oslo", "Lima"]) | IsNull("id")
        ).plan_files()
        self.assertRegex(
            json.dumps(self.reports[0]["filter"]),
            r"date-\d+-days-ago.*\(timestamp\).*\(time\).*redacted.*redacted.*is-null",
        )
        self.assertEqual(self.reports[0]["projected-field-names"], ROWS.column_names)

    def test_threads_report_each_scan_exactly(self):
        with ThreadPoolExecutor(8) as pool:
            list(
                pool.map(
                    lambda n: self.table.scan(EqualTo("id", n % 2 * 2)).plan_files(), range(200)
                )
            )
        self.assertEqual(
            sorted(
                (value(report, "result-data-files"), value(report, "skipped-data-files"))
                for report in self.reports
            ),
            [(0, 1)] * 100 + [(1, 0)] * 100,
        )

    def test_a_wrong_property_is_refused(self):
        with self.assertRaisesRegex(ValueError, 'unknown reporter "typo"'):
            Metrics(self.catalog, {"metrics-reporter-impl": "typo"})


class ToACatalog(WithATable):
    def setUp(self):
        super().setUp()
        self.server = self.enterContext(
            loopback_catalog(
                get=lambda path: (
                    200,
                    (
                        {"defaults": {}, "overrides": {"prefix": "main"}}
                        if "/config" in path
                        else {
                            "metadata-location": self.table.metadata_location,
                            "metadata": json.loads(self.table.metadata.model_dump_json()),
                        }
                    ),
                )
            )
        )

    def assert_posted(self, count):
        self.assertEqual(
            [
                (path, token, value(report, "result-data-files"))
                for path, token, report in self.server.posted
            ],
            [("/v1/main/namespaces/sales/tables/orders/metrics", "Bearer secret", 1)] * count,
        )

    def test_forked_workers_and_their_parent_post_with_the_catalogs_credentials(self):
        global inherited
        catalog = RestCatalog("prod", uri=self.server.uri, token="secret")
        metrics = Metrics(catalog, {"metrics-reporter-impl": "rest"})
        inherited = catalog.load_table("sales.orders")
        plan_inherited(0)
        with multiprocessing.get_context("fork").Pool(3) as pool:
            self.assertEqual(pool.map_async(plan_inherited, range(12)).get(120), [1] * 12)
        metrics.close()
        self.assert_posted(13)

    def test_spawned_workers_post(self):
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            pool.map(plan_anew, [self.server.uri] * 2)
        self.assert_posted(2)

    def test_the_interpreter_delivers_at_exit_beside_a_daemon_thread(self):
        program = f"""if True:
            import threading
            from pyiceberg.catalog.rest import RestCatalog
            from iceberg_metrics import Metrics
            def table_with(*arguments):
                catalog = RestCatalog("prod", uri="{self.server.uri}", token="secret")
                Metrics(catalog, *arguments)
                return catalog.load_table("sales.orders")
            inside = threading.Event()
            def never_return(*_):
                while True:
                    inside.set()
            stuck = table_with({{}}, never_return).scan()
            threading.Thread(target=stuck.plan_files, daemon=True).start()
            inside.wait()
            posting = table_with({{"metrics-reporter-impl": "rest"}})
            for _ in range(3):
                posting.scan().plan_files()"""
        for _ in range(3):
            done = subprocess.run([sys.executable, "-c", program], text=True, capture_output=True)
            self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assert_posted(9)


if __name__ == "__main__":
    unittest.main()
