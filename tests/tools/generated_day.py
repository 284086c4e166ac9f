"""A generated day of reports as Spark logs them, at sizes that the lab cannot reach.

No real system produced these figures. Seven tables are sick, each in its own way. The others are
healthy, some in ways that look alarming.
"""

import json
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

KIB, MIB, GIB, TIB = (1 << 10 * power for power in range(1, 5))
MIDNIGHT = datetime(2026, 3, 9)
DAY = 86_400


@dataclass
class Report:
    """A scan if it has a column, and otherwise a commit. Counters go by their wire names."""
    seconds: float
    counters: dict[str, int]
    column: str = ''
    app: int = 0
    table: str = ''
    second_of_day: float = 0
    number: int = 0


def scan(seconds: float, files: float, size: float, manifests: tuple[float, float],
         skipped_files: float, column: str = 'event_date', deletes: float = 0) -> Report:
    """`manifests` is those that were scanned, and those that were skipped."""
    scanned, skipped = round(manifests[0]), round(manifests[1])
    return Report(seconds, {
        'result-data-files': round(files), 'result-delete-files': round(deletes),
        'total-data-manifests': scanned + skipped, 'total-delete-manifests': int(deletes > 0),
        'scanned-data-manifests': scanned, 'skipped-data-manifests': skipped,
        'total-file-size-in-bytes': round(round(files) * size),
        'total-delete-file-size-in-bytes': round(deletes) * 4 * KIB,
        'skipped-data-files': round(skipped_files), 'indexed-delete-files': round(deletes)}, column)


def commit(seconds: float, attempts: int, files: float, size: float, deletes: float = 0,
           app: int = 0) -> Report:
    return Report(seconds, {
        'attempts': attempts, 'added-data-files': 4, 'total-data-files': round(files),
        'total-delete-files': round(deletes), 'added-files-size-bytes': round(4 * size),
        'total-files-size-bytes': round(files * size)}, app=app)


@dataclass
class Table:
    name: str
    share: float
    report: Callable[[float], Report]  # takes the part of the day that has passed


@dataclass
class Day:
    """`severity` scales how sick the sick tables are, so that days differ in more than chance."""
    tables: int = 300
    seed: int = 1
    severity: float = 1
    jump_hour: float = 14
    chance: random.Random = field(init=False)

    def __post_init__(self) -> None:
        self.chance = random.Random(self.seed)

    def about(self, value: float, spread: float = 0.25) -> float:
        return value * self.chance.lognormvariate(0, spread)

    def contended(self, _: float) -> Report:
        if self.chance.random() < 0.5:
            attempts = self.chance.randint(2, 4)
            return commit(self.about(0.9) * attempts, attempts, 900, 200 * MIB, app=77)
        return commit(self.about(0.5), 1, 900, 200 * MIB)

    def sick_tables(self) -> list[Table]:
        about, much = self.about, self.severity
        return [
            Table('prod.ops.audit_log', 0.004, lambda _: scan(
                about(95 * much), 40, 200 * MIB, (9000 * much, 1), 900_000, 'request_id')),
            Table('prod.web.clicks', 0.002, lambda _: scan(
                about(1.5), 40_000 * much, 19 * TIB / 40_000, (8, 0), 0, 'user_agent')),
            Table('prod.cdc.accounts', 0.02, lambda now: commit(
                about(0.7), 1, (300_000 + 100_000 * now) * much, 30_000,
                (30_000 + 20_000 * now) * much, app=12)),
            Table('prod.iot.readings', 0.004, lambda _: scan(
                about(2.5), about(60_000 * much, 0.05), 9 * MIB, (60, 540), 9000)),
            Table('prod.app.sessions', 0.08, lambda _: scan(
                about(0.06), about(90 * much, 0.05), 20_000, (2, 30), 400)),
            Table('prod.sales.orders', 0.04, lambda now: scan(
                about(8 * much if now * 24 >= self.jump_hour else 0.08), 12, 256 * MIB, (3, 60),
                700)),
            Table('prod.sales.inventory', 0.03, self.contended)]

    def healthy(self, number: int) -> Table:
        """In turn: look-ups, small, large and well kept, rare retries, and ordinary."""
        about, chance = self.about, self.chance
        small = chance.randint(1, 24)

        def report(_: float) -> Report:
            kind, writes = number % 5, chance.random() < 0.15
            if kind == 0:
                return scan(about(0.02), 1, 128 * MIB, (50, 0), 5000, 'id')
            if kind == 1:
                return (commit(about(0.3), 1, small, 40 * KIB) if writes else
                        scan(about(0.015), small, 40 * KIB, (small, 0), 0, 'code'))
            if kind == 2:
                return (commit(about(2), 1, 800_000, 400 * MIB, 9000) if writes else
                        scan(about(0.9, 0.6), about(1500, 1), 400 * MIB, (30, 1200), 40_000,
                             deletes=20))
            if kind == 3:
                return commit(about(0.6), 1 + (chance.random() < 0.02), 3000, 150 * MIB)
            return scan(about(0.12, 0.8), about(30, 1) + 1, about(150 * MIB), (4, 80), 600,
                        'region')

        return Table(f'prod.lake.table_{number:03}', 0.82 / (self.tables - 7), report)

    def reports(self, count: int) -> Iterator[Report]:
        tables = self.sick_tables() + [self.healthy(number) for number in range(self.tables - 7)]
        chosen = self.chance.choices(tables, [table.share for table in tables], k=count)
        for number, table in enumerate(chosen):
            report = table.report(number / count)
            report.table, report.second_of_day = table.name, DAY * number / count
            report.app, report.number = report.app or self.chance.randint(100, 140), number
            yield report


def metadata(report: Report) -> dict[str, str]:
    return {'engine-version': '3.5.1', 'iceberg-version': 'Apache Iceberg 1.4.2',
            'app-id': f'application_1773014400000_{report.app:04}', 'engine-name': 'spark'}


def unit(name: str) -> str:
    return 'bytes' if name.endswith('bytes') else 'count'


def java_name(name: str) -> str:
    first, *rest = name.replace('size-bytes', 'size-in-bytes').split('-')
    return first + ''.join(map(str.title, rest))


def java_text(report: Report) -> str:
    minutes, milliseconds = divmod(round(report.seconds * 1000), 60_000)
    timer = (f'TimerResult{{timeUnit=NANOSECONDS, totalDuration=PT{f"{minutes}M" * (minutes > 0)}'
             f'{milliseconds / 1000:g}S, count=1}}')
    counters = ', '.join(f'{java_name(name)}=CounterResult{{unit={unit(name).upper()}, '
                         f'value={value}}}' for name, value in report.counters.items())
    head = f'tableName={report.table}, snapshotId={7_000_000_000 + report.number}'
    tail = 'metadata={' + ', '.join(map('='.join, metadata(report).items())) + '}'
    if not report.column:
        return (f'CommitReport{{{head}, sequenceNumber={report.number}, operation=append, '
                f'commitMetrics=CommitMetricsResult{{totalDuration={timer}, {counters}}}, {tail}}}')
    return (f'ScanReport{{{head}, filter=ref(name="{report.column}") == "(hash-363397e6)", '
            f'schemaId=0, projectedFieldIds=[1, 2], projectedFieldNames=[key, {report.column}], '
            f'scanMetrics=ScanMetricsResult{{totalPlanningDuration={timer}, {counters}}}, {tail}}}')


def wire_json(report: Report) -> str:
    timer = {'count': 1, 'time-unit': 'nanoseconds',
             'total-duration': round(report.seconds * 1000) * 1_000_000}
    body: dict[str, Any] = {
        'report-type': 'scan-report' if report.column else 'commit-report',
        'table-name': report.table, 'snapshot-id': 7_000_000_000 + report.number}
    if report.column:
        body |= {'filter': {'type': 'eq', 'term': report.column, 'value': '(hash-363397e6)'},
                 'schema-id': 0, 'projected-field-ids': [1, 2],
                 'projected-field-names': ['key', report.column]}
    else:
        body |= {'sequence-number': report.number, 'operation': 'append'}
    body['metrics'] = {'total-planning-duration' if report.column else 'total-duration': timer} | {
        name: {'unit': unit(name), 'value': value} for name, value in report.counters.items()}
    return json.dumps(body | {'metadata': metadata(report)}, separators=(',', ':'))


def log_line(report: Report, form: Callable[[Report], str] = java_text) -> str:
    time = MIDNIGHT + timedelta(seconds=report.second_of_day)
    return (f'{time:%y/%m/%d %H:%M:%S} INFO LoggingMetricsReporter: Received metrics report: '
            f'{form(report)}\n')
