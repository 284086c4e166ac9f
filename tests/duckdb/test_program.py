"""The program behind examples/duckdb/run. Usage: test_program.py PROGRAM SOURCE_DIR"""

import json
import re
import subprocess
import sys
import unittest
from pathlib import Path

from loopback_catalog import loopback_catalog

PROGRAM, SOURCE = Path(sys.argv[1]).resolve(), Path(sys.argv[2])


def run(*arguments):
    return subprocess.run([PROGRAM, *arguments], cwd=SOURCE, text=True, capture_output=True)


class Program(unittest.TestCase):
    def test_the_tour_reports_each_query(self):
        done = run((SOURCE / "examples/duckdb/tour.sql").read_text())
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual([json.loads(line)["table-name"] for line in done.stderr.splitlines()],
                         ["tables.events"] * 2)

    def test_the_readme_shows_what_its_command_prints(self):
        sql, shown = re.search(r'examples/duckdb/run "(.*?)"\n```\n+```text\n(.*?)```',
                               (SOURCE / "README.md").read_text(), re.S).groups()
        printed = run(sql.replace('\\"', '"')).stdout.splitlines()
        for line in shown.splitlines():
            self.assertIn(line, printed)

    def test_100_processes_of_one_query_each_deliver_with_their_connections_token(self):
        with loopback_catalog() as catalog:
            for number in range(100):
                done = run(f"SET iceberg_metrics_catalog = '{catalog.uri}';"
                           f"SET iceberg_metrics_token = 'secret-{number}';"
                           "FROM iceberg_files('tests/fixtures/tables/users')")
                self.assertEqual(done.returncode, 0, done.stderr)
                self.assertNotIn("secret", done.stderr)
        self.assertEqual([token for _, token, _ in catalog.posted],
                         [f"Bearer secret-{number}" for number in range(100)])

    def test_errors_are_duckdbs_and_set_the_status(self):
        for sql, cause in (("FROM iceberg_files('nowhere')", "Invalid Input Error: .*nowhere"),
                           ("FROM iceberg_files(NULL)", "Binder Error"),
                           ("SELEKT", "Parser Error")):
            done = run(sql)
            self.assertEqual((done.returncode, done.stdout), (1, ""))
            self.assertRegex(done.stderr, cause)
        self.assertEqual(run().returncode, 2)


unittest.main(argv=sys.argv[:1])
