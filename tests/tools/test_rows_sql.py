"""The manual's SQL over the rows of several nodes, in DuckDB."""

import json
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from program import DOCS, LAB, members, rewrite, run

PREFIX = subprocess.run([DOCS.parent / '.ci' / 'conda-prefix', 'duckdb-cli', 'duckdb-cli=1.4.3'],
                        stdout=subprocess.PIPE, text=True, check=False).stdout.strip()


class Sql(unittest.TestCase):
    def test_it_gives_the_digest_s_totals(self):
        page = (DOCS / 'rows.md').read_text('utf-8')
        sql = re.search(r'### DuckDB.*?```sql\n(.*?)```', page, re.S)[1]
        spark = LAB / 'spark-4.1' / 'first-day'
        nodes = [[LAB / 'trino-434' / 'first-day' / 'server.log.gz'],
                 [spark / 'driver.log.gz', spark / 'events']]
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, 'rows').mkdir()
            for number, logs in enumerate(nodes):
                Path(folder, 'rows', f'{number}.jsonl').write_text(run('--rows', *logs)[1], 'utf-8')
            tables = json.loads(
                subprocess.run([Path(PREFIX, 'bin', 'duckdb'), '-json', '-c', sql], cwd=folder,
                               stdout=subprocess.PIPE, check=True).stdout)
        [whole] = rewrite('', '--digest', *nodes[0], *nodes[1])[1]
        keys = ['scans', 'commits', 'failures', 'retries', 'planning-nanoseconds', 'result-files',
                'result-bytes']
        self.assertEqual([sum(int(table[key.replace('-', '_')] or 0) for table in tables)
                          for key in keys], members(whole, *keys))
        self.assertEqual(len(tables), whole['tables'])


if __name__ == '__main__':
    if not PREFIX:
        print('skipped: DuckDB needs micromamba')
        sys.exit(77)
    unittest.main()
