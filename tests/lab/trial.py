"""Makes tables sick, follows the digest's advice to the letter, and keeps what happened."""

import json
import os
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cures import cure_of
from days import end_day, first_day
from engine import Engine, Json
from patients import Patient, consult, patients
from spark import Spark


def explain(*arguments: str | Path) -> str:
    return subprocess.run([os.environ['ICEMETRICS_EXPLAIN'], *arguments], check=True,
                          stdout=subprocess.PIPE, encoding='utf-8').stdout


def logs_of(*days: Path) -> list[Path]:
    return [path for day in days for path in (*day.glob('*.log'), *day.glob('events'))]


def digest(*arguments: str | Path) -> Json:
    result: Json = json.loads(explain('--digest', '--json', *arguments))
    return result


def open_problems(result: Json, table: str) -> list[Json]:
    return [problem for worst in result['problems'] if worst['table'] == table
            for problem in (worst, *worst['also'])]


def journal_of(day: Path) -> list[Json]:
    entries: list[Json] = json.loads((day / 'truth.json').read_bytes())['journal']
    return entries


@dataclass
class Examination:
    """A table at one moment, by the engine's own account."""
    rows: list[Any]
    snapshot_ids: set[int]
    folder: Path
    scan: Json  # the journal's entry for reading it whole


def examine(engine: Engine, patient: Patient) -> Examination:
    table = patient.name
    checksum = ('sum(cast(xxhash64(id, ts, region, customer) AS decimal(38)))'
                if isinstance(engine, Spark) else 'checksum((id, ts, region, customer))')
    scan = engine.run('query', [table], f'SELECT count(*), {checksum} FROM {engine.spelled(table)}')
    snapshots = engine.rows_of('metadata', table, 'SELECT snapshot_id, manifest_list FROM '
                               + engine.metadata_table(table, 'snapshots'))
    return Examination(scan['results'][0]['rows'], {row[0] for row in snapshots},
                       Path(snapshots[0][1].removeprefix('file:')).parents[1], scan)


def stored(engine: Engine) -> set[tuple[Path, int]]:
    """Every file of every table, with the time of its last change."""
    return {(path, path.stat().st_mtime_ns) for catalog in ('lake', 'plain', 'rest')
            for path in (engine.folder / catalog).rglob('*') if path.is_file()}


@dataclass
class Case:
    patient: Patient
    problems: list[Json]
    before: Examination
    after: Examination | None = None
    errors: list[str] = field(default_factory=list)
    touched: set[Path] = field(default_factory=set)


def treat(engine: Engine, case: Case) -> None:
    name, files = case.patient.name, stored(engine)
    for problem in case.problems:
        for statement in problem['statements']:
            [result] = engine.run('maintenance', [name], statement, may_fail=True)['results']
            if 'error' in result:
                case.errors.append(f'{statement}: {result["error"]}')
    assert case.patient.sickness
    if by_owner := cure_of(engine, case.patient.sickness).by_owner:
        by_owner(engine, name)
    case.touched = {path for path, _ in stored(engine) ^ files}


class Trial:
    """The examinations have days of their own, whose logs the digest does not get."""

    def __init__(self, engine: Engine) -> None:
        self.patients = patients(engine)
        self.sick_day = first_day(engine, self.patients, with_states=False)
        self.diagnosis = digest(*logs_of(self.sick_day))

        engine.begin_day('before')
        self.cases = [Case(patient, open_problems(self.diagnosis, engine.logged(patient.name)),
                           examine(engine, patient))
                      for patient in self.patients if patient.sickness]
        end_day(engine, {})

        engine.begin_day('treatment')
        for case in self.cases:
            treat(engine, case)
        self.treatment_day = end_day(engine, {})

        engine.begin_day('after')
        for case in self.cases:
            case.after = examine(engine, case.patient)
        end_day(engine, {})

        engine.begin_day('next-day')
        for patient in self.patients:
            if patient.sickness:
                cure_of(engine, patient.sickness).next_writes(engine, patient.name)
            consult(engine, patient)
        self.next_day = end_day(engine, {})
