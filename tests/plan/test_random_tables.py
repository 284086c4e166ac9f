"""Java makes up tables, histories and filters, and the program must count as it does.

ICEMETRICS_SEEDS names other tables, as in 1000-1099. Each has 50 scans.
"""

import os
import sys
import tempfile
from pathlib import Path

import oracle
from like_java import LikeJava


class RandomTables(LikeJava):
    def test_every_counter_of_every_scan_and_commit(self):
        first, last = map(int, os.environ.get('ICEMETRICS_SEEDS', '100-119').split('-'))
        with tempfile.TemporaryDirectory() as folder:
            oracle.run('tables', folder, '50', *map(str, range(first, last + 1)))
            tables = sorted(Path(folder).iterdir())
            scans = self.assert_scans_like_java(tables)
            commits = self.assert_commits_like_java(tables)
        self.assertEqual(scans, 50 * (last + 1 - first))
        print(f'compared {scans} scans and {commits} commits', file=sys.stderr)
