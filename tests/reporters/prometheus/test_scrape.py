"""Prometheus against metrics-server and the manual. Usage: test_scrape.py SERVER SOURCE_DIR"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
import urllib.parse
import urllib.request
from pathlib import Path

SERVER, MANUAL = sys.argv[1], (Path(sys.argv[2]) / "docs/prometheus.md").read_text()
FIXTURES = Path(os.environ["ICEMETRICS_FIXTURES"])
TABLES = sorted(table for table in FIXTURES.glob("tables/*") if table.is_dir())
ROUNDS = 2

if not (shutil.which("prometheus") and shutil.which("promtool")):
    print("SKIPPED: prometheus and promtool are not on the PATH")
    sys.exit(77)


def get(url):
    without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with without_proxy.open(url, timeout=30) as response:
        return response.read().decode()


def eventually(attempt):
    deadline = time.monotonic() + 90
    while time.monotonic() < deadline:
        if outcome := attempt():
            return outcome
        time.sleep(0.1)
    raise TimeoutError


def block(language):
    return re.search(rf"^```{language}\n(.*?)^```", MANUAL, re.M | re.S)[1]


def javas_scans(table):
    return [json.loads(line) for line in (table / "scans.jsonl").read_bytes().splitlines()]


def records_in(table):
    metadata = json.loads(next(table.glob("metadata/*.metadata.json")).read_bytes())
    return next(int(snapshot["summary"]["total-records"]) for snapshot in metadata["snapshots"]
                if snapshot["snapshot-id"] == metadata["current-snapshot-id"])


class Scrape(unittest.TestCase):
    @classmethod
    def start(cls, *command, **streams):
        process = cls.enterClassContext(subprocess.Popen(command, text=True, **streams))
        cls.addClassCleanup(process.terminate)
        return process

    @classmethod
    def setUpClass(cls):
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        server = cls.start(SERVER, "--port", "0", "--rounds", str(ROUNDS), *TABLES,
                           stdout=subprocess.PIPE)
        cls.target = re.fullmatch(r"serving http://(.+)/metrics\n", server.stdout.readline())[1]
        (folder / "config.yml").write_text(json.dumps({"scrape_configs": [{
            "job_name": "planner", "scrape_interval": "200ms",
            "static_configs": [{"targets": [cls.target]}]}]}))
        log = folder / "log"
        cls.start("prometheus", f"--config.file={folder}/config.yml",
                  f"--storage.tsdb.path={folder}/data", "--web.listen-address=127.0.0.1:0",
                  stderr=cls.enterClassContext(log.open("w")))
        eventually(lambda: "ready to receive web requests" in log.read_text())
        cls.prometheus = re.search(r'"Listening on" address=(\S+)', log.read_text())[1]

        last = [server.stdout.readline() for _ in range(ROUNDS)][-1]
        cls.scans, cls.files = map(int, re.search(r"(\d+) scans, (\d+) data files", last).groups())
        # Two scrapes after the last round, so that the totals are final and rates have a value.
        since = time.time()
        eventually(lambda: cls.query(
            f"timestamp(up == 1) > {since + 0.5} and count_over_time(up[1m]) > 2"))

    @classmethod
    def query(cls, expression):
        """Values by table name."""
        answer = get(f"http://{cls.prometheus}/api/v1/query?"
                     + urllib.parse.urlencode({"query": expression}))
        return {each["metric"].get("iceberg_table_name"): float(each["value"][1])
                for each in json.loads(answer)["data"]["result"]}

    def test_a_query_returns_the_planners_totals(self):
        self.assertGreater(self.files, 0)
        self.assertEqual(self.query("sum(iceberg_scan_result_data_files_total)"),
                         {None: self.files})
        self.assertEqual(self.query("sum(iceberg_scan_planning_duration_milliseconds_count)"),
                         {None: self.scans})

    def test_each_tables_totals_are_javas(self):
        for series, field in (("result_data_files", "result-data-files"),
                              ("result_delete_files", "result-delete-files"),
                              ("data_manifests_skipped", "skipped-data-manifests"),
                              ("file_size_bytes", "total-file-size-in-bytes")):
            self.assertEqual(
                self.query(f"sum by (iceberg_table_name) (iceberg_scan_{series}_total)"),
                {table.name: ROUNDS * sum(scan["report"]["metrics"][field]["value"]
                                          for scan in javas_scans(table))
                 for table in TABLES})
        self.assertEqual(self.query("iceberg_commit_records_total"),
                         {table.name: records_in(table) for table in TABLES})

    def test_each_query_of_the_manual_answers_for_every_table(self):
        for expression in block("promql").split("\n\n"):
            self.assertEqual(set(self.query(expression)), {table.name for table in TABLES})

    def test_promtool_complains_only_of_the_names_that_upstream_fixed(self):
        done = subprocess.run(["promtool", "check", "metrics"], text=True, capture_output=True,
                              input=get(f"http://{self.target}/metrics"))
        in_seconds = 'use base unit "seconds" instead of "milliseconds"'
        no_total = 'non-counter metrics should not have "_total" suffix'
        self.assertCountEqual(
            # The exposer's own series are prometheus-cpp's.
            [line for line in done.stderr.splitlines() if not line.startswith("exposer_")],
            [f"iceberg_scan_{name}_duration_milliseconds {in_seconds}"
             for name in ("planning", "manifest_read", "manifest_filter")]
            + [f"iceberg_commit_{name}_total {no_total}" for name in
               ("data_files", "delete_files", "records", "positional_deletes", "equality_deletes")])


class Alerts(unittest.TestCase):
    def test_each_fires_for_a_sick_table_and_not_for_a_healthy_one(self):
        planning = "scan_planning_duration_milliseconds"
        each_minute = [  # series, labels, sick, healthy
            ("scan_data_manifests_scanned_total", "", 5000, 5000),
            ("scan_data_manifests_skipped_total", "", 10, 9000),
            (f"{planning}_count", "", 10, 10),
            (f"{planning}_bucket", ',le="5000"', 5, 10),
            (f"{planning}_bucket", ',le="10000"', 10, 10),
            (f"{planning}_bucket", ',le="+Inf"', 10, 10),
            ("commit_attempts_total", "", 9, 4),
            ("commit_duration_milliseconds_count", "", 3, 3)]
        case = {
            "interval": "1m",
            "input_series": [
                {"series": f'iceberg_{name}{{iceberg_table_name="{table}"{labels}}}',
                 "values": f"0+{step}x60"}
                for name, labels, *steps in each_minute
                for table, step in zip(("sick", "healthy"), steps)],
            "alert_rule_test": [
                {"eval_time": "1h", "alertname": f"Iceberg{name}",
                 "exp_alerts": [{"exp_labels": {"iceberg_table_name": "sick"}}]}
                for name in ("PoorPruning", "SlowPlanning", "CommitRetries")]}
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "rules.yml").write_text(block("yaml"))
            Path(folder, "test.yml").write_text(
                json.dumps({"rule_files": ["rules.yml"], "tests": [case]}))
            for command in (["check", "rules", "rules.yml"], ["test", "rules", "test.yml"]):
                subprocess.run(["promtool", *command], cwd=folder, check=True)


class CommandLine(unittest.TestCase):
    def test_bad_usage_and_a_missing_table_have_their_own_statuses(self):
        for arguments, status in (([], 2), (["--port", "70000", TABLES[0]], 2),
                                  ([TABLES[0], "--rounds"], 2), ([TABLES[0] / "missing"], 1)):
            done = subprocess.run([SERVER, *arguments], text=True, capture_output=True, timeout=60)
            self.assertEqual((done.returncode, done.stdout), (status, ""))
            self.assertIn("metrics-server", done.stderr)


unittest.main(argv=sys.argv[:1])
