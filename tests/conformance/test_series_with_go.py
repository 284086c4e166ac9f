"""Runs iceberg-go's OpenTelemetry reporter on the recorded reports, and then the comparison.

Usage: test_series_with_go.py SERIES_LIKE_GO
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import oracle

FIXTURES = Path(os.environ["ICEMETRICS_FIXTURES"])
rows = (json.loads(line) for path in sorted(FIXTURES.glob("*/*/*s.jsonl"))
        if path.name in ("scans.jsonl", "commits.jsonl") for line in path.read_bytes().splitlines())
reports = "".join(json.dumps(row["report"]) + "\n" for row in rows if row["report"])

with tempfile.TemporaryDirectory() as folder:
    Path(folder, "reports.jsonl").write_text(reports)
    Path(folder, "points.tsv").write_text(oracle.go("series", given=reports).stdout)
    sys.exit(subprocess.run([os.path.abspath(sys.argv[1])], cwd=folder, check=False).returncode)
