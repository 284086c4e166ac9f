#!/usr/bin/env python3
"""Times `icemetrics-explain --digest` on each form of log, at one size and at ten times that.

usage: explain_reports.py PROGRAM [COUNT]

The reports are a generated day of COUNT, 50,000 by default, on 300 tables; the larger log repeats
it on ten dates. It goes to a temporary file, of about 500 MB by default. The exit status is 1 if
Java's text or wire JSON misses a target.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / 'tools' / 'explain' / 'sample'))
from make_day import Day, Report, log_line, wire_json  # noqa: E402

LEAST_MEGABYTES_A_SECOND = 100
MOST_TIME_FOR_TEN_TIMES = 12.5
RUNS = 3
OTHER_LINE = '26/03/09 10:00:00 INFO TaskSetManager: Finished task 7.0 in stage 3.0 (TID 91)\n'


def go_line(report: Report) -> str:
    untyped = '{' + wire_json(report).split(',', 1)[1]
    return f'{{"time":"2026-03-09T10:00:00Z","level":"INFO","report":{untyped}}}\n'


FORMS: dict[str, Callable[[Report], str]] = {
    "Java's text": log_line,
    'Wire JSON': lambda report: log_line(report, wire_json),
    "Go's JSON": go_line,
    "Java's text in Docker's JSON": lambda report: json.dumps({'log': log_line(report)}) + '\n',
    "Java's text in Spark's JSON": lambda report: json.dumps({'msg': log_line(report)}) + '\n',
    'Ten other lines to a report': lambda report: OTHER_LINE * 10 + log_line(report),
}
WITH_TARGETS = list(FORMS)[:2]


@dataclass(order=True)
class Run:
    seconds: float  # of CPU
    mebibytes: float


def measure(program: str, log: bytes, reports: int, days: int) -> Run:
    """The median."""
    runs = []
    with tempfile.NamedTemporaryFile() as file:
        for day in range(days):
            file.write(log.replace(b'26/03/09 ', b'26/03/%02d ' % (9 + day)))
        file.flush()
        for _ in range(RUNS):
            # GNU time, because a child of this process would inherit Python's own peak.
            done = subprocess.run(['time', '-f', '%U %S %M', program, '--digest', '--json',
                                   file.name], capture_output=True, check=True)
            if json.loads(done.stdout)['reports'] != reports * days:
                sys.exit('not every report was read')
            user, system, peak = map(float, done.stderr.split()[-3:])
            runs.append(Run(max(user + system, 0.01), peak / 1024))
    return sorted(runs)[RUNS // 2]


def main(program: str, count: str = '50000') -> int:
    reports = list(Day().reports(int(count)))
    print('| Form | Size | Speed | Time at ten times the size | Peak memory | At ten times |\n'
          '|---|---|---|---|---|---|')
    missed = False
    for name, form in FORMS.items():
        log = ''.join(map(form, reports)).encode()
        one, ten = (measure(program, log, len(reports), days) for days in (1, 10))
        speed, growth = 10 * len(log) / 1e6 / ten.seconds, ten.seconds / one.seconds
        print(f'| {name} | {len(log) / 1e6:.0f} MB | {speed:.0f} MB/s | {growth:.1f} times '
              f'| {one.mebibytes:.0f} MiB | {ten.mebibytes:.0f} MiB |', flush=True)
        missed |= name in WITH_TARGETS and (speed < LEAST_MEGABYTES_A_SECOND
                                            or growth > MOST_TIME_FOR_TEN_TIMES)
    return int(missed)


if __name__ == '__main__':
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    sys.exit(main(*sys.argv[1:]))
