"""What the collector takes over HTTP, and what it refuses."""

import http.client
import json
import os
import resource
import select
import socket
import subprocess
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor

from collector import COLLECT, ENVIRONMENT, FIXTURES, PATH, WithCollector, eventually, explain, scan
from loopback_catalog import loopback_catalog

TOKEN = {"ICEMETRICS_COLLECT_TOKEN": "s3cret"}


def refused(*arguments):
    done = subprocess.run(
        [COLLECT, "--listen", "127.0.0.1:0", *map(str, arguments)],
        text=True,
        capture_output=True,
        timeout=60,
        env=ENVIRONMENT,
    )
    return done.returncode, done.stderr


class Reports(WithCollector):
    def test_our_rest_reporter_needs_only_the_uri(self):
        collector = self.start()
        planned = subprocess.check_output(
            [
                os.environ["ICEMETRICS_PLAN"],
                FIXTURES / "tables/users",
                "--name",
                "prod.db.users",
                "--json",
                "-p",
                "metrics-reporter-impl=rest",
                "-p",
                f"uri={collector.uri}/api",
            ],
            env=ENVIRONMENT,
        )
        [row] = self.rows()
        self.assertEqual((row["table"], row["report"]), ("prod.db.users", json.loads(planned)))
        self.assertEqual(
            collector.total("iceberg_scan_result_data_files_total", '"prod.db.users"'),
            row["report"]["metrics"]["result-data-files"]["value"],
        )

    def test_each_request_counts_though_it_looks_like_the_last(self):
        collector = self.start()
        with ThreadPoolExecutor(8) as pool:
            self.assertEqual(
                set(pool.map(lambda _: collector.post(scan()).status, range(300))), {204}
            )
        self.assertEqual(
            (collector.scans(), collector.requests("kept"), len(self.rows())), (300,) * 3
        )
        self.assertIn("300 scans", collector.page())
        self.assertEqual(collector.page(), explain("--digest", "--html", "-", self.rows_file))

    def test_a_transactions_attempts_are_one_commit(self):
        collector = self.start()
        for attempts in (1, 2, 3, 3):
            collector.post(
                {
                    "report-type": "commit-report",
                    "table-name": "t",
                    "snapshot-id": 5,
                    "sequence-number": 1,
                    "operation": "append",
                    "metrics": {
                        "attempts": {"unit": "count", "value": attempts},
                        "added-records": {"unit": "count", "value": 100},
                    },
                }
            )
        self.assertEqual(
            [
                collector.total(f"iceberg_commit_{name}_total")
                for name in ("attempts", "records_added")
            ],
            [3, 100],
        )

    def test_literals_are_masked_before_anything_is_kept_or_sent_on(self):
        secret = scan(filter={"type": "eq", "term": "phone", "value": "555-0143x"})
        with loopback_catalog() as catalog:
            collector = self.start(
                "-p", "metrics-reporter-impl=logging,rest", "-p", f"uri={catalog.uri}"
            )
            collector.request(
                "POST", "/v1/namespaces/a%1Fb%2Fc/tables/t%20u/metrics", json.dumps(secret)
            )
            collector.post({"report-type": "tomorrows-report", "filter": "555-0143x"})
            seen = collector.page() + collector.request("GET", "/metrics").text
            self.assertEqual(collector.stop(), 0)
        [(path, _, sent)] = catalog.posted
        self.assertEqual(
            (path, sent["filter"]["value"]),
            ("/v1/namespaces/a%1Fb%2Fc/tables/t%20u/metrics", "(redacted)"),
        )
        self.assertEqual(len(self.rows()), 2)
        self.assertIn("(redacted)", collector.said())
        self.assertNotIn("0143x", seen + collector.said() + self.rows_file.read_text())

    def test_names_stay_text(self):
        collector = self.start()
        name = '<script>x</script>"} 7\nforged 1'
        collector.post(scan(table=name))
        self.assertNotIn("<script", collector.page())
        self.assertEqual((collector.total("forged"), collector.scans()), (0, 1))
        self.assertEqual(self.rows()[0]["report"]["table-name"], name)


class Refusals(WithCollector):
    def test_a_bad_body_is_named_and_a_large_one_refused(self):
        collector = self.start()
        answer = collector.post(scan(**{"schema-id": "x"}))
        self.assertEqual(answer.status, 400)
        self.assertIn("schema-id", json.loads(answer.text)["error"]["message"])
        self.assertEqual(
            [
                collector.request("POST", PATH, body).status
                for body in (b"", b"\xff{", b" " * (5 << 20), iter([b" " * (1 << 20)] * 5))
            ],
            [400, 400, 413, 413],
        )
        self.assertEqual(
            [
                collector.request(*asked).status
                for asked in (("GET", PATH), ("POST", "/metrics", "{}"), ("GET", "/v1/namespaces"))
            ],
            [404] * 3,
        )
        self.assertEqual(collector.post(scan(), {"Origin": "https://page.invalid"}).status, 401)
        self.assertEqual(
            [collector.requests(each) for each in ("bad_body", "too_large", "kept")], [3, 2, 0]
        )
        self.assertEqual(self.rows(), [])

    def test_the_token_guards_every_path(self):
        collector = self.start(environment=TOKEN)
        right = {"Authorization": "Bearer s3cret"}
        for asked in (
            ("GET", "/", None),
            ("GET", "/metrics", None),
            ("GET", "/v1/config", None),
            ("GET", "/other", None),
            ("POST", PATH, json.dumps(scan())),
        ):
            for wrong in ("", "Bearer s3crex", "Bearer s3cret2", "Digest s3cret"):
                self.assertEqual(collector.request(*asked, {"Authorization": wrong}).status, 401)
            self.assertNotEqual(collector.request(*asked, right).status, 401)
        self.assertEqual(
            (collector.requests("unauthorized", headers=right), len(self.rows())), (20, 1)
        )
        self.assertNotIn("s3cre", collector.said())

    def test_it_does_not_start_with_wrong_settings(self):
        for listen in ("0.0.0.0:0", "[::]:0"):
            done = subprocess.run(
                [COLLECT, "--listen", listen], text=True, capture_output=True, timeout=60
            )
            self.assertEqual(done.returncode, 2)
            self.assertIn("ICEMETRICS_COLLECT_TOKEN", done.stderr)
        for listen in ("9464", ":9464", "127.0.0.1:70000", "127.0.0.1:"):
            self.assertEqual(
                subprocess.run(
                    [COLLECT, "--listen", listen], capture_output=True, timeout=60
                ).returncode,
                2,
            )
        status, said = refused("-p", "metrics-reporter-impl=typo")
        self.assertEqual(status, 2)
        self.assertIn("logging, nop, otel, prometheus, rest", said)
        taken = subprocess.run(
            [COLLECT, "--listen", f"127.0.0.1:{self.start().port}"],
            text=True,
            capture_output=True,
            timeout=60,
        )
        self.assertRegex(f"{taken.returncode} {taken.stderr}", "1 .*cannot listen.* in use")

    def test_a_full_disk_gives_503_and_leaves_whole_lines(self):
        collector = self.start()
        collector.post(scan())
        room = self.rows_file.stat().st_size + 100
        resource.prlimit(
            collector.process.pid, resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY)
        )
        answer = collector.post(scan(2))
        self.assertEqual((answer.status, answer.headers["Retry-After"]), (503, "1"))
        self.assertEqual(
            (len(self.rows()), collector.scans(), collector.requests("disk_full")), (1, 1, 1)
        )
        resource.prlimit(
            collector.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2
        )
        self.assertEqual(collector.post(scan(2)).status, 204)
        self.assertEqual((len(self.rows()), collector.scans()), (2, 2))

    def test_a_stalled_disk_gives_503_and_sigterm_waits_for_its_row(self):
        os.mkfifo(self.rows_file)
        stalled = os.open(self.rows_file, os.O_RDONLY | os.O_NONBLOCK)
        collector = self.start()
        with ThreadPoolExecutor(1) as pool, open(stalled, "rb") as disk:
            stuck = pool.submit(collector.post, scan(metadata={"padding": "x" * 3_000_000}))
            select.select([stalled], [], [], 60)
            refused = collector.post(scan(2))
            self.assertRegex(f"{refused.status} {refused.text}", "503 .*the disk has stalled")
            self.assertEqual(collector.requests("queue_full"), 1)
            collector.process.terminate()
            os.set_blocking(stalled, True)
            self.assertEqual((len(disk.readlines()), stuck.result().status), (1, 204))
        self.assertEqual(collector.process.wait(60), 0)

    def test_a_full_queue_gives_503_and_keeps_all_that_got_204(self):
        """The reporter `logging` stalls, since nobody reads its lines."""
        with subprocess.Popen(
            [COLLECT, "--listen=127.0.0.1:0", "--rows", self.rows_file]
            + ["-p", "metrics-reporter-impl=logging"],
            stderr=subprocess.PIPE,
        ) as process:
            connection = http.client.HTTPConnection(process.stderr.readline().decode()[20:-1])
            statuses = []
            while 503 not in statuses and len(statuses) < 50:
                body = json.dumps(scan(len(statuses), metadata={"padding": "x" * 3_000_000}))
                connection.request("POST", PATH, body)
                answer = connection.getresponse()
                statuses.append(answer.status)
                text = answer.read().decode()
            connection.close()
            process.terminate()
            logged = len(process.stderr.readlines())
        self.assertIn("the queue is full", text)
        self.assertEqual((len(self.rows()), logged), (statuses.count(204),) * 2)

    def test_slow_and_idle_clients_starve_nobody(self):
        collector = self.start()
        for start in [
            b"",
            b"POST /v1/na",
            f"POST {PATH} HTTP/1.1\r\nContent-Length: 99\r\n\r\n{{".encode(),
        ] * 200:
            self.enterContext(socket.create_connection(("127.0.0.1", collector.port))).sendall(
                start
            )
        connection = collector.connect()
        connection.timeout = 20  # less than they are waited for
        connection.request("POST", PATH, json.dumps(scan()))
        self.assertEqual(connection.getresponse().status, 204)
        connection.close()


class Restarts(WithCollector):
    def test_what_was_acknowledged_survives_a_kill(self):
        collector = self.start()
        acknowledged = []

        def post_until_it_dies(first):
            try:
                for number in range(first, 10**9, 4):
                    if collector.post(scan(number)).status == 204:
                        acknowledged.append(number)
            except OSError:
                pass

        threads = [threading.Thread(target=post_until_it_dies, args=[n]) for n in range(4)]
        for thread in threads:
            thread.start()
        eventually(lambda: len(acknowledged) > 200)
        collector.kill()
        for thread in threads:
            thread.join()
        page = self.start().page()
        kept = [
            row["report"]["metrics"]["total-planning-duration"]["total-duration"] - 1000
            for row in self.rows()
        ]
        self.assertLessEqual(set(acknowledged), set(kept))
        self.assertIn(f"{len(kept):,} scans", page)

    def test_only_a_cut_last_line_is_lost(self):
        collector = self.start()
        for number in range(3):
            collector.post(scan(number))
        collector.stop()
        whole = self.rows_file.read_bytes()
        for cut, left in ((1, 3), (40, 2), (len(whole) - 4, 0)):
            self.rows_file.write_bytes(whole[:-cut])
            collector = self.start()
            collector.post(scan(9))
            self.assertEqual(len(self.rows()), left + 1)
            self.assertIn(f"{left + 1} scan", collector.page())
            collector.stop()

    def test_it_writes_to_no_file_of_another_kind_or_of_another_collector(self):
        for text in ("12:00 INFO started\n", "no line break"):
            self.rows_file.write_text(text)
            self.assertRegex(
                str(refused("--rows", self.rows_file)), "1, .*something other than rows"
            )
            self.assertEqual(self.rows_file.read_text(), text)
        self.rows_file.unlink()
        self.start()
        self.assertRegex(str(refused("--rows", self.rows_file)), "1, .*another collector")


unittest.main()
