"""What today's Java logs of a report reads as what it sends. Usage: test_java_text.py EXPLAIN"""

import json
import os
import subprocess
import sys
import unittest
from pathlib import Path

EXPLAIN = sys.argv[1]
FIXTURES = Path(os.environ["ICEMETRICS_FIXTURES"])


def recorded(pattern):
    rows = (json.loads(line) for path in sorted(FIXTURES.glob(pattern))
            for line in path.read_bytes().splitlines())
    return [row for row in rows if "text" in row]


def read_all(rows, *flags):
    done = subprocess.run([EXPLAIN, "--json", *flags], capture_output=True, check=True,
                          input="".join(row["text"] + "\n" for row in rows).encode())
    return [json.loads(line) for line in done.stdout.splitlines()]


class JavaText(unittest.TestCase):
    maxDiff = None

    def test_every_scan_and_commit(self):
        rows = recorded("*/*/scans.jsonl") + recorded("*/*/commits.jsonl")
        self.assertGreater(len(rows), 500)
        for row, ours in zip(rows, read_all(rows), strict=True):
            self.assertEqual(ours, row["report"])

    def test_filters_that_only_the_api_can_build(self):
        for row in recorded("odd-reports.jsonl"):
            if row["name"] == "variant":  # a value that no planned scan logs, since it is unmasked
                continue
            with self.subTest(row["name"]):
                [ours] = read_all([row])
                if row["report"]:
                    self.assertEqual(ours, row["report"])
                else:  # Java has no wire form for an extract, which we read as a nested column
                    self.assertRegex(json.dumps(ours["filter"]), r'"v\.(site\.floor|price)"')
                self.assertNotIn("Oslo", json.dumps(read_all([row], "--sanitize")))


unittest.main(argv=sys.argv[:1])
