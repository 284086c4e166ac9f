"""What the digest must find in each sick table, and its advice in words, as an owner follows it."""

from collections.abc import Callable
from dataclasses import dataclass

from engine import Engine, Name
from patients import append_of, compact, insert, race, repartition, ten_queries
from spark import Spark

Action = Callable[[Engine, Name], None]


def nothing(engine: Engine, table: Name) -> None:
    pass


def coarser_partitioning(engine: Engine, table: Name) -> None:
    if isinstance(engine, Spark):
        engine.run('create', [table], f'ALTER TABLE {engine.spelled(table)} '
                                      'REPLACE PARTITION FIELD hour(ts) WITH month(ts)')
    else:
        repartition(engine, table, "'month(ts)'")
    compact(engine, table)


def partitioning_by_the_filter(trino: Engine, table: Name) -> None:
    repartition(trino, table, "'truncate(customer, 3)'")
    compact(trino, table)


def one_batch(engine: Engine, table: Name) -> None:
    insert(engine, table, engine.rows(1000, 400))


def appends_in_turn(engine: Engine, table: Name) -> None:
    for writer in range(16):
        engine.run('write', [table], append_of(engine, table)(writer))


def updates_in_turn(engine: Engine, table: Name) -> None:
    for writer in range(4):
        engine.run('write', [table],
                   f'UPDATE {engine.spelled(table)} SET region = {writer} WHERE id < 10')


def the_same_race(engine: Engine, table: Name) -> None:
    race(engine, table, append_of(engine, table), 'Retrying task after failure')


@dataclass(frozen=True)
class Cure:
    kind: str
    by_owner: Action | None = None  # where the digest prints no statement
    next_writes: Action = nothing  # what the writers do on the next day
    remains: str | None = None  # the kind of problem that the table then has


CURES = {
    'small-files': Cure('small-files'),
    'unread-small-files': Cure('needs-compaction'),
    'too-many-partitions': Cure('over-partitioned', coarser_partitioning),
    'position-deletes': Cure('heavy-deletes'),
    'equality-deletes': Cure('heavy-deletes'),
    'dangling-deletes': Cure('dangling-deletes'),
    'dangling-equality-deletes': Cure('dangling-deletes'),
    'many-manifests': Cure('slow-planning'),
    'unsorted': Cure('no-pruning'),
    'frequent-commits': Cure('frequent-commits', nothing, one_batch),
    'colliding-writers': Cure('commit-retries', nothing, appends_in_turn),
    'conflicting-writers': Cure('failures', nothing, updates_in_turn),
    # By the next day their storage is quick again.
    'stalled-commit': Cure('slow-commits', nothing, appends_in_turn),
    'slower-storage': Cure('planning-regression', nothing, ten_queries),
    # They still collide, but no longer fail.
    'impatient-writers': Cure('failures', next_writes=the_same_race, remains='commit-retries')}

# Trino cannot sort across files, nor remove a dangling delete.
IN_TRINO = {'unsorted': Cure('no-pruning', partitioning_by_the_filter),
            'dangling-deletes': Cure('dangling-deletes', nothing, remains='dangling-deletes')}


def cure_of(engine: Engine, sickness: str) -> Cure:
    return (CURES if isinstance(engine, Spark) else CURES | IN_TRINO)[sickness]
