#!/usr/bin/env python3
"""Times `icemetrics-explain --summary` on many reports, and gives its peak memory.

usage: explain_reports.py PROGRAM [COUNT]

The reports are the scans that Java recorded for the tests, spread over 100 tables, with seeded
planning times. They go to a temporary file first: 1.4 GB for the default million.
"""

import itertools
import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

TABLES = Path(__file__).resolve().parent.parent / 'tests' / 'fixtures' / 'tables'


def templates() -> Iterator[str]:
    for path in sorted(TABLES.glob('*/scans.jsonl')):
        for line in path.read_bytes().splitlines():
            if report := json.loads(line)['report']:
                report['table-name'] = '@table'
                report['metrics']['total-planning-duration']['total-duration'] = '@time'
                yield json.dumps(report, separators=(',', ':')) + '\n'


def reports(count: int) -> Iterator[bytes]:
    chance = random.Random(1)
    for template in itertools.islice(itertools.cycle(templates()), count):
        named = template.replace('@table', f'prod.db.table_{chance.randrange(100)}')
        yield named.replace('"@time"', str(int(chance.lognormvariate(17, 1)))).encode()


def main(program: str, count: str = '1000000') -> None:
    with tempfile.TemporaryFile() as file:
        file.writelines(reports(int(count)))
        megabytes = file.tell() / 1e6
        file.seek(0)
        start = time.monotonic()
        # GNU time, because a child of this process would inherit Python's own peak.
        done = subprocess.run(['time', '-f', '%U %S %M', program, '--summary', '--json'],
                              stdin=file, capture_output=True, check=True)
        elapsed = time.monotonic() - start
    scans = sum(json.loads(line)['scans'] for line in done.stdout.splitlines())
    user, system, peak = map(float, done.stderr.split())
    print(f'{scans:,} reports, {megabytes:,.0f} MB: {elapsed:.1f} s, {user + system:.1f} s of CPU, '
          f'peak memory {peak / 1024:.1f} MiB')


if __name__ == '__main__':
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])
