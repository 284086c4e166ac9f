#!/usr/bin/env python3
"""Times `icemetrics-explain --digest` beside ripgrep, at one size and at ten times that.

usage: explain_reports.py PROGRAM [MEGABYTES]

The logs are the lab's, written again and again with other times and snapshots until they have
MEGABYTES, 60 by default. Where a report is to come once in 1,000 lines, as in a real log, the
engine's other lines fill the gaps. They go to temporary files.
"""

import gzip
import itertools
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

LAB = Path(__file__).resolve().parent.parent / 'tests' / 'fixtures' / 'lab'
RUNS = 3
REPORT = rb'(Scan|Commit)Report\{|report-type'


def lab_lines(pattern: str) -> list[bytes]:
    return gzip.decompress(next(LAB.glob(pattern)).read_bytes()).splitlines(True)


def days(lines: list[bytes], gap: int) -> Iterator[bytes]:
    """Each report without end, after `gap` other lines. Failed commits are left out."""
    reports = [line for line in lines if re.search(REPORT, line)]
    others = itertools.cycle(line for line in lines if re.match(rb'[-\d/]+[T ]\S+\sINFO', line)
                             and not re.search(REPORT + rb'|COMMIT_ERROR', line))
    gaps = itertools.cycle([b''.join(itertools.islice(others, gap)) for _ in range(97)])
    for day in itertools.count():
        for line in reports:
            yield next(gaps) + re.sub(rb'(snapshotId=|"snapshot-id":)\d{6}', rb'\g<1>1%05d' % day,
                                      line)


def as_json(line: bytes) -> bytes:
    return json.dumps({'ts': '2026-12-25T09:28:29.120Z', 'msg': line.decode()}).encode() + b'\n'


@dataclass(order=True)
class Run:
    cpu: float
    wall: float
    mebibytes: float


def measure(command: list[str], before: Callable[[], None] | None = None) -> Run:
    """The median of each figure."""
    runs = []
    for _ in range(RUNS):
        start = time.perf_counter()
        # GNU time, because a child of this process would inherit Python's own peak.
        with subprocess.Popen(['time', '-f', '%M', *command], stdout=subprocess.DEVNULL,
                              stderr=subprocess.PIPE, preexec_fn=before) as child:
            assert child.stderr
            peak = float(child.stderr.read().split()[-1]) / 1024
            _, status, usage = os.wait4(child.pid, 0)
        if status != 0:
            sys.exit(f'{command[0]} failed')
        runs.append((usage.ru_utime + usage.ru_stime, time.perf_counter() - start, peak))
    return Run(*(sorted(figures)[RUNS // 2] for figures in zip(*runs)))


def write(path: Path, pieces: Iterator[bytes], size: float) -> int:
    """Gives the number of reports."""
    with path.open('wb') as file:
        for count, piece in enumerate(pieces, 1):
            file.write(piece)
            if file.tell() >= size:
                break
    return count


def compare(program: str, name: str, pieces: Callable[[], Iterator[bytes]], size: float) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path, cells = Path(folder, 'log'), []
        for times in 1, 10:
            reports = write(path, pieces(), times * size)
            command = [program, '--digest', '--json', str(path)]
            if json.loads(subprocess.check_output(command))['reports'] != reports:
                sys.exit('not every report was read')
            ours = measure(command)
            pattern = 'report-type' if 'Wire' in name else 'Report[{]'
            peer = measure(['rg', '--no-mmap', '-c', pattern, str(path)])
            cells.append(f'{ours.cpu / peer.cpu:.1f}x')
    print(f'| {name} | {size / 1e6:.0f} MB | {" | ".join(cells)} '
          f'| {10 * size / 1e6 / ours.cpu:,.0f} MB/s | {ours.mebibytes:.0f} MiB |', flush=True)


def scale(program: str, pieces: Iterator[bytes], size: float) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for number in range(8):
            write(Path(folder, f'{number}.log'), pieces, size)
        cores = sorted(os.sched_getaffinity(0))
        one, two = (measure([program, '--digest', folder],
                            lambda: os.sched_setaffinity(0, cores[:count])) for count in (1, 2))
    print(f'\nEight such logs of Spark take {one.wall / two.wall:.2f} times as long on one core '
          'as on two.')


def main(program: str, megabytes: str = '60') -> None:
    size = float(megabytes) * 1e6
    spark = lab_lines('spark-4*/first-day/driver.log.gz')
    trino = lab_lines('trino-*/first-day/server.log.gz')
    wire = subprocess.check_output([program, '--json'], input=b''.join(spark)).splitlines(True)
    print('| Log | Size | CPU time beside ripgrep | At ten times the size | Speed then '
          '| Peak memory then |\n|---|---|---|---|---|---|')
    compare(program, 'Spark, a report in 1,000 lines', lambda: days(spark, 999), size)
    compare(program, 'Trino, a report in 1,000 lines', lambda: days(trino, 999), size)
    compare(program, "Spark's reports alone", lambda: days(spark, 0), size / 6)
    compare(program, 'The same within JSON', lambda: map(as_json, days(spark, 0)), size / 6)
    compare(program, 'Wire JSON alone', lambda: days(wire + [spark[0]], 0), size / 6)
    scale(program, days(spark, 999), 2 * size)


if __name__ == '__main__':
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])
