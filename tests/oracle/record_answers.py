"""Records Java's and Go's answers in tests/fixtures anew."""

import json
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import Any

import jvm
import oracle

FIXTURES = Path(__file__).resolve().parents[1] / 'fixtures'

# Between them these have every format version, kind of delete and type.
SEEDS = [1, 2, 4, 11, 21, 23]
SCANS_OF_EACH = 36

Row = dict[str, Any]


def read(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def write(path: Path, rows: Iterable[Row]) -> None:
    path.write_text(''.join(json.dumps(row, ensure_ascii=False) + '\n' for row in rows), 'utf-8')


def near(now: datetime) -> Iterator[str]:
    """Dates and timestamps on both sides of each distance at which Java's description changes."""
    for sign in (-1, 1):
        for days in (0, 1, 89, 90):
            yield (now + sign * timedelta(days)).date().isoformat()
        for minutes in (4, 6, 61, 72 * 60 + 58, 73 * 60 + 2, 90 * 1440 - 2, 90 * 1440 + 2):
            time = now + sign * timedelta(minutes=minutes)
            yield time.astimezone(timezone(timedelta(hours=5.5))).isoformat()
            yield time.strftime('%Y-%m-%dT%H:%M:%S.123456789')


def record_masks() -> None:
    now = datetime.now(timezone.utc).replace(microsecond=0)
    rows = [row for row in read(FIXTURES / 'sanitize.jsonl') if 'now' not in row]
    rows += [{'filter': {'type': 'gt-eq', 'term': 'at', 'value': text}, 'now': now.isoformat()}
             for text in dict.fromkeys(near(now))]
    masks = oracle.ask('masks', (json.dumps(row['filter']) for row in rows))
    write(FIXTURES / 'sanitize.jsonl',
          (row | {'sanitized': json.loads(mask)} for row, mask in zip(rows, masks, strict=True)))


def record_wire() -> None:
    for path in (FIXTURES / 'wire').glob('*.jsonl'):
        rows = read(path)
        answers = oracle.ask('reports', (row['json'] for row in rows))
        write(path, (row | {'java': java} for row, java in zip(rows, answers, strict=True)))


def record_tables() -> None:
    for scans in FIXTURES.glob('tables/*/scans.jsonl'):
        oracle.run('replan', scans.parent)
    for table in FIXTURES.glob('random/seed-*'):
        shutil.rmtree(table)
    oracle.run('tables', FIXTURES / 'random', str(SCANS_OF_EACH), *map(str, SEEDS))
    (FIXTURES / 'odd-reports.jsonl').write_text(oracle.run('odd-reports'), 'utf-8')


def record_go() -> None:
    with tempfile.TemporaryDirectory() as warehouse, subprocess.Popen(
            jvm.oracle('catalog', '--warehouse', warehouse), stdin=subprocess.PIPE,
            stdout=subprocess.PIPE) as catalog:
        assert catalog.stdout
        client = oracle.go('client', json.loads(catalog.stdout.readline())['uri'])
    folder = FIXTURES / 'go'
    folder.mkdir(exist_ok=True)
    (folder / 'logged.log').write_text(client.stderr, 'utf-8')
    (folder / 'posted.jsonl').write_text(client.stdout, 'utf-8')
    (folder / 'as-java-read.jsonl').write_text(oracle.run('reports', given=client.stdout), 'utf-8')


if __name__ == '__main__':
    record_wire()
    record_masks()
    record_tables()
    record_go()
