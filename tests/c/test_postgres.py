"""examples/postgres in a real cluster. Usage: test_postgres.py SOURCE_DIR SHARED_LIBRARY

It runs itself again within the cluster that examples/postgres/run starts.
"""

import json
import os
import subprocess
import sys
import threading
import time
import unittest
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

RUN = Path(sys.argv[1], "examples/postgres/run")
PLAN = "SELECT count(*) FROM iceberg_plan('orders', {}, {})"

if "POSTGRES_INCLUDE" not in os.environ:
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        del os.environ[name]
    os.environ["ICEMETRICS_C_LIBRARY"] = str(Path(sys.argv[2]).resolve())
    os.execv(RUN, [RUN, sys.executable, *sys.argv])


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "it did not happen"
        time.sleep(0.01)


class Catalog(BaseHTTPRequestHandler):
    def answer(self, status, body=b""):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        self.answer(200, b"{}")

    def do_POST(self):
        report = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.posts.append((self.path, report))
        self.server.healthy.wait()
        self.answer(204)

    def log_message(self, *_):
        pass


class Connection:
    """One backend, through psql."""

    def __init__(self):
        self.psql = subprocess.Popen(["psql", "-XAtq"], text=True, stdin=subprocess.PIPE,
                                     stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.pid = self.run("SELECT pg_backend_pid()")

    def send(self, sql):
        self.psql.stdin.write(f"{sql};\n\\echo (end)\n")
        self.psql.stdin.flush()

    def receive(self):
        lines = []
        while (line := self.psql.stdout.readline()) != "(end)\n":
            assert line, f"the backend has gone: {lines}"
            lines.append(line)
        return "".join(lines).strip()

    def run(self, sql):
        self.send(sql)
        return self.receive()

    def close(self):
        if self.psql.returncode is None:
            self.psql.communicate()


class Postgres(unittest.TestCase):
    def connect(self, catalog=None):
        connection = Connection()
        self.addCleanup(connection.close)
        if catalog:
            uri = f"http://127.0.0.1:{catalog.server_port}"
            connection.run(f"SET iceberg_plan.catalog_uri = '{uri}'")
        return connection

    def start_catalog(self):
        server = self.enterContext(ThreadingHTTPServer(("127.0.0.1", 0), Catalog))
        server.posts, server.healthy = [], threading.Event()
        server.healthy.set()
        server.handle_error = lambda *_: None  # a client that has given up on a stall
        threading.Thread(target=server.serve_forever).start()
        self.addCleanup(server.shutdown)
        self.addCleanup(server.healthy.set)
        return server

    def test_the_example_prints_a_report_and_leaves_nothing_behind(self):
        done = subprocess.run([RUN], check=True, text=True, capture_output=True)
        self.assertIn("data/0099.parquet\ndata/0100.parquet\ndata/0101.parquet\n", done.stdout)
        self.assertIn("pg.sales.orders", done.stdout)
        self.assertFalse(Path(done.stderr.split("starting PostgreSQL in ")[1].strip()).exists())

    def test_two_connections_each_deliver_their_own_reports(self):
        catalog = self.start_catalog()
        first, second = self.connect(catalog), self.connect(catalog)
        for _ in range(3):
            self.assertEqual(first.run(PLAN.format(9_900_000, 10_199_999)), "3")
            self.assertEqual(second.run(PLAN.format(0, 0)), "1")
        first.close()
        second.close()
        eventually(lambda: len(catalog.posts) >= 6)

        self.assertEqual({path for path, _ in catalog.posts},
                         {"/v1/namespaces/sales/tables/orders/metrics"})
        names = ("scanned-data-manifests", "skipped-data-manifests", "result-data-files",
                 "skipped-data-files", "result-data-records")
        seen = [(report["metadata"]["backend-pid"], [report["metrics"][n]["value"] for n in names])
                for _, report in catalog.posts]
        self.assertCountEqual(seen, [(first.pid, [2, 38, 3, 97, 300_000])] * 3
                              + [(second.pid, [1, 39, 1, 49, 100_000])] * 3)

    def break_a_file(self, connection):
        """For this connection only: the first file of the third manifest loses its size."""
        connection.run("CREATE TEMPORARY TABLE data_files AS SELECT * FROM data_files "
                       "WHERE manifest < 3")
        connection.run("UPDATE pg_temp.data_files SET size_in_bytes = NULL "
                       "WHERE path = 'data/0100.parquet'")

    def test_an_error_in_mid_scan_gives_a_failure_report_that_no_catalog_gets(self):
        catalog = self.start_catalog()
        connection = self.connect(catalog)
        self.break_a_file(connection)
        self.assertIn("size_in_bytes is missing", connection.run(PLAN.format(0, 10**12)))
        report = connection.run("SELECT iceberg_last_report()")
        self.assertIn("SQLSTATE XX001", report)
        self.assertRegex(report, r"3 of 40")
        self.assertEqual(connection.run(PLAN.format(0, 0)), "1")
        eventually(lambda: catalog.posts)
        self.assertEqual(catalog.posts[0][1]["metrics"]["result-data-files"]["value"], 1)

    def run_at_the_third_manifest(self, connection, call):
        connection.run("CREATE TEMPORARY VIEW data_files AS SELECT * FROM data_files "
                       f"WHERE manifest <> 2 OR {call} IS NULL")

    def test_a_cancel_in_mid_scan_gives_a_failure_report(self):
        connection, other = self.connect(), self.connect()
        self.run_at_the_third_manifest(connection, "pg_sleep(600)")
        connection.send(PLAN.format(0, 10**12))
        eventually(lambda: "PgSleep" == other.run(
            f"SELECT wait_event FROM pg_stat_activity WHERE pid = {connection.pid}"))
        other.run(f"SELECT pg_cancel_backend({connection.pid})")
        self.assertIn("canceling statement due to user request", connection.receive())
        report = connection.run("SELECT iceberg_last_report()")
        self.assertIn("SQLSTATE 57014", report)
        self.assertRegex(report, r"2 of 40")

    def test_errors_and_cancels_leak_nothing(self):
        subprocess.run(["cc", "-shared", "-fPIC", "-isystem", os.environ["POSTGRES_INCLUDE"],
                        Path(__file__).with_name("heap_in_use.c"), "-o",
                        Path(os.environ["PGHOST"], "heap_in_use.so")], check=True)
        failing, cancelled = self.connect(), self.connect()
        failing.run("CREATE FUNCTION heap_in_use() RETURNS bigint AS 'heap_in_use' LANGUAGE C")
        self.break_a_file(failing)
        self.run_at_the_third_manifest(cancelled, "pg_cancel_backend(pg_backend_pid())")
        for connection, complaint in ((failing, "is missing"), (cancelled, "canceling")):
            heap = []
            for scans in (50, 300):  # the first round fills PostgreSQL's caches
                for _ in range(scans):
                    self.assertIn(complaint, connection.run(PLAN.format(9_900_000, 10**12)))
                heap.append(int(connection.run("SELECT heap_in_use()")))
            self.assertLess(heap[1] - heap[0], 300 * 16, "less than one handle for each scan")

    def test_a_stalled_catalog_delays_no_query(self):
        catalog = self.start_catalog()
        catalog.healthy.clear()
        connection = self.connect(catalog)
        connection.run(PLAN.format(0, 0))
        eventually(lambda: catalog.posts)
        # A post times out after 2 s. Queries that waited for theirs would leave as many posts.
        for _ in range(100):
            self.assertEqual(connection.run(PLAN.format(0, 0)), "1")
        self.assertLess(len(catalog.posts), 10)
        catalog.healthy.set()
        eventually(lambda: len(catalog.posts) == 101)


unittest.main(argv=sys.argv[:1])
