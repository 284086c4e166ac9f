"""What iceberg-go logged and posted for a real table. Usage: test_go_reports.py EXPLAIN"""

import json
import os
import subprocess
import sys
import unittest
from pathlib import Path

EXPLAIN = sys.argv[1]
GO = Path(os.environ["ICEMETRICS_FIXTURES"], "go")


def read(name):
    done = subprocess.run([EXPLAIN, "--json", GO / name], stdout=subprocess.PIPE, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


class Go(unittest.TestCase):
    maxDiff = None

    def test_its_log_and_its_requests_read_as_java_reads_the_requests(self):
        java = [json.loads(line) for line in (GO / "as-java-read.jsonl").read_bytes().splitlines()]
        self.assertEqual([report["report-type"] for report in java],
                         3 * ["commit-report"] + 3 * ["scan-report"])
        self.assertEqual(read("posted.jsonl"), java)
        self.assertEqual(read("logged.log"), java)


unittest.main(argv=sys.argv[:1])
