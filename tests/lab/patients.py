"""Small tables that are sick in known ways, beside healthy ones, and the queries of their users."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from engine import Engine, Name
from slow_storage import slow_to_open
from spark import Spark
from trino import Trino

# No output of icemetrics may hold this.
SECRET = 'c-secret-4711'
TOTALS = 'SELECT count(*), sum(id), max(customer) FROM {table}'
ONE_DAY = (TOTALS + " WHERE ts >= TIMESTAMP '2026-01-02 00:00:00 UTC'"
                    " AND ts < TIMESTAMP '2026-01-03 00:00:00 UTC'")
ONE_REGION = TOTALS + ' WHERE region = 239'
OTHER_CUSTOMERS = TOTALS + f" WHERE customer <> '{SECRET}'"


@dataclass(frozen=True)
class Patient:
    name: Name
    sickness: str | None  # the lab's word for it, or None for a healthy table
    build: Callable[[Engine, Name], None]
    query: str | None = TOTALS


def insert(engine: Engine, table: Name, rows: str) -> None:
    engine.run('write', [table], f'INSERT INTO {engine.spelled(table)} {rows}')


def delete(engine: Engine, table: Name, condition: str) -> None:
    engine.run('write', [table], f'DELETE FROM {engine.spelled(table)} WHERE {condition}')


def ask(engine: Engine, table: Name, times: int, query: str = TOTALS) -> None:
    for _ in range(times):
        engine.run('query', [table], query.format(table=engine.spelled(table)))


def repartition(trino: Engine, table: Name, fields: str) -> None:
    trino.run('create', [table],
              f'ALTER TABLE {trino.spelled(table)} SET PROPERTIES partitioning = ARRAY[{fields}]')


def merge_on_read(engine: Engine, **properties: str) -> dict[str, str]:
    """Trino always deletes so."""
    return {'delete_mode': 'merge-on-read'} | properties if isinstance(engine, Spark) else {}


def one_file(engine: Engine, table: Name) -> None:
    engine.create(table)
    insert(engine, table, engine.rows(0, 2000))


def one_file_a_day(engine: Engine, table: Name) -> None:
    engine.create(table, 'day(ts)')
    insert(engine, table, engine.rows(0, 8 * 1440))


def recreated(engine: Engine, table: Name) -> None:
    """In format 1, whose commits have no sequence numbers, and by CREATE TABLE AS."""
    engine.create(table, 'region', format_version='1')
    insert(engine, table, engine.rows(0, 300, region='id % 12'))
    name = engine.spelled(table)
    engine.run('create', [table], f'DROP TABLE {name}')
    form = "USING iceberg TBLPROPERTIES ('format-version' = '1')" if isinstance(engine, Spark) \
        else 'WITH (format_version = 1)'
    engine.run('write', [table], f'CREATE TABLE {name} {form} AS {engine.rows(0, 100)}')


def small_files(engine: Engine, table: Name, files: int = 120) -> None:
    """Jobs with too many writers. One node of Trino has as many only for as many partitions."""
    if isinstance(engine, Spark):
        engine.create(table)
        engine.sink(table, [{'files': [[50 * i, 50, i % 4] for i in range(files)]}])
        return
    engine.create(table, 'region')
    for first in range(0, 50 * files, 50 * 40):
        insert(engine, table, engine.rows(first, 50 * 40, region='id / 50'))
    repartition(engine, table, '')


def unread_small_files(engine: Engine, table: Name) -> None:
    small_files(engine, table, files=520)


def compacted(engine: Engine, table: Name) -> None:
    """Sick and read as such, then cured within the day."""
    small_files(engine, table)
    ask(engine, table, times=3)
    compact(engine, table)


def compact(engine: Engine, table: Name, options: str = '') -> None:
    catalog, name = table[0], '.'.join(table[1:])
    engine.run('maintenance', [table],
               f"CALL {catalog}.system.rewrite_data_files(table => '{name}'{options})"
               if isinstance(engine, Spark)
               else f'ALTER TABLE {engine.spelled(table)} EXECUTE optimize')


def too_many_partitions(engine: Engine, table: Name) -> None:
    """Compaction runs, and leaves one small file in each partition."""
    engine.create(table, 'hour(ts)')
    for _ in range(2):
        insert(engine, table, engine.rows(0, 100 * 60))
    compact(engine, table, ", options => map('min-input-files', '2')")


def position_deletes(engine: Engine, table: Name) -> None:
    engine.create(table, 'region', **merge_on_read(engine, delete_granularity='partition'))
    insert(engine, table, engine.rows(0, 16000, region='id % 16'))
    for turn in range(4):
        delete(engine, table, f'id % 127 = {turn}')


def equality_deletes(engine: Engine, table: Name) -> None:
    """Upserts: each commit deletes keys all over the table."""
    assert isinstance(engine, Spark)
    engine.create(table)
    engine.sink(table, [{'files': [[1000 * i, 1000, 0] for i in range(8)]}]
                + [{'deletes': [turn, 7999 - turn]} for turn in range(60)])


def dangling_deletes(engine: Engine, table: Name) -> None:
    """A compaction replaces the files that had deletes, but an older file keeps those listed."""
    engine.create(table, 'region', **merge_on_read(engine, delete_granularity='partition'))
    insert(engine, table, engine.rows(0, 100, region='99'))
    insert(engine, table, engine.rows(100, 16000, region='id % 16'))
    for turn in range(4):
        delete(engine, table, f'id >= 100 AND id % 127 = {turn}')
    if isinstance(engine, Spark):
        compact(engine, table, ", options => map('delete-file-threshold', '1')")
    else:
        engine.run('maintenance', [table],
                   f'ALTER TABLE {engine.spelled(table)} EXECUTE optimize WHERE region < 16')


def dangling_equality_deletes(engine: Engine, table: Name) -> None:
    """The same with keys, none of which the older file can hold."""
    assert isinstance(engine, Spark)
    engine.create(table)
    engine.sink(table, [{'files': [[0, 1000, 0], [1000, 1000, 1]]}]
                + [{'deletes': [turn]} for turn in range(30)])
    compact(engine, table, ", where => 'region = 0', options => map('rewrite-all', 'true')")


def deletion_vectors(engine: Engine, table: Name) -> None:
    engine.create(table, 'region', **merge_on_read(engine, format_version='3'))
    insert(engine, table, engine.rows(0, 8000, region='id % 8'))
    for turn in range(2):
        delete(engine, table, f'id % 127 = {turn}')


def many_manifests(engine: Engine, table: Name) -> None:
    """Each manifest has two distant partitions, or none, so that a filter excludes few of them."""
    if isinstance(engine, Spark):
        engine.create(table, 'region')
        engine.sink(table, [{'files': [[20 * i, 10, i], [20 * i + 10, 10, 999 - i]]}
                            for i in range(240)])
    else:  # Trino merges the manifests that it writes, so these are another writer's
        assert isinstance(engine, Trino)
        engine.register_scattered(table, files_of=(*table[:2], 'archive'),
                                  where={'type': 'lt', 'term': 'region', 'value': 240})


def unsorted(engine: Engine, table: Name) -> None:
    """Eight files of the table's target size, each with customers from all over the range."""
    scattered = "rpad(concat('c-', cast(id * 7919 % 100003 AS varchar(20))), 1000, '.')"
    if isinstance(engine, Spark):
        engine.create(table, compression='uncompressed', target_file_size='20000000')
        insert(engine, table, engine.rows(0, 144000, customer=scattered, files=8))
    else:
        assert isinstance(engine, Trino)
        engine.create(table)
        engine.session = f'{engine.catalog}.compression_codec=NONE'
        for i in range(8):
            insert(engine, table, engine.rows(18000 * i, 18000, customer=scattered))
        engine.session = ''


def frequent_commits(engine: Engine, table: Name) -> None:
    engine.create(table)
    if isinstance(engine, Spark):
        engine.sink(table, [{'files': [[5 * i, 5, 0]]} for i in range(80)])
    else:
        for i in range(55):
            insert(engine, table, engine.rows(5 * i, 5))


def race(engine: Engine, table: Name, statement: Callable[[int], str], sign: str) -> None:
    """Runs four writers at a time, until the log has gained the sign of a collision eight times."""
    def collisions() -> int:
        return engine.log.read_bytes().count(sign.encode())

    enough = collisions() + 8
    for turn in range(0, 80, 4):
        engine.run('write', [table], *map(statement, range(turn, turn + 4)), may_fail=True)
        if collisions() >= enough:
            return
    raise RuntimeError(f'the writers of {table} seldom collided')


def append_of(engine: Engine, table: Name) -> Callable[[int], str]:
    return lambda writer: f'INSERT INTO {engine.spelled(table)} {engine.rows(10 * writer, 10)}'


def colliding_writers(engine: Engine, table: Name) -> None:
    """Appends that race, and succeed by retrying."""
    engine.create(table)
    race(engine, table, append_of(engine, table), 'Retrying task after failure')


def impatient_writers(engine: Engine, table: Name) -> None:
    """Appends that race, and fail because they may not retry."""
    engine.create(table, retries='0')
    race(engine, table, append_of(engine, table), engine.failure_sign)


def conflicting_writers(engine: Engine, table: Name) -> None:
    """Updates of the same rows that race: all but one find a conflict, and fail."""
    one_file(engine, table)
    race(engine, table, lambda writer:
         f'UPDATE {engine.spelled(table)} SET region = {writer} WHERE id < 10', engine.failure_sign)


def only_file(engine: Engine, table: Name, path: str, which: str) -> Path:
    """The file whose path that expression gives, over one of the table's metadata tables."""
    [[found]] = engine.rows_of('metadata', table,
                               f'SELECT {path} FROM {engine.metadata_table(table, which)}')
    return Path(found.removeprefix('file:'))


def stalled_commit(engine: Engine, table: Name) -> None:
    """The manifest list is slow to open, and nothing has read it ahead of the commit."""
    one_file(engine, table)
    manifest_list = only_file(engine, table, 'max_by(manifest_list, committed_at)', 'snapshots')
    if isinstance(engine, Trino):
        engine.session = f'{engine.catalog}.collect_extended_statistics_on_write=false'
    else:
        engine.run('create', [table], f'REFRESH TABLE {engine.spelled(table)}')
    with slow_to_open(manifest_list, 21, once=True):
        insert(engine, table, engine.rows(2000, 10))
    if isinstance(engine, Trino):
        engine.session = ''


def ten_queries(engine: Engine, table: Name) -> None:
    ask(engine, table, times=10)


def storage_slows_down(engine: Engine, table: Name) -> None:
    one_file(engine, table)
    manifest = only_file(engine, table, 'path', 'manifests')
    ten_queries(engine, table)
    with slow_to_open(manifest, 1):
        ten_queries(engine, table)


def patients(engine: Engine) -> list[Patient]:
    def lake(table: str, namespace: str = 'shop') -> Name:
        return engine.catalog, namespace, table

    everywhere = [
        Patient(lake('customers'), None, one_file, OTHER_CUSTOMERS),
        Patient(lake('sales_daily'), None, one_file_a_day, ONE_DAY),
        Patient(lake('recreated'), None, recreated),
        Patient(lake('compacted'), None, compacted),
        # Without its quotes, the name of the next table would be this one's.
        Patient(lake('orders'), None, one_file),
        Patient(lake('orders--old'), 'small-files', small_files, OTHER_CUSTOMERS),
        Patient(lake('it\'s "odd" `é`', 'select'), 'small-files', small_files),
        Patient(lake('readings'), 'too-many-partitions', too_many_partitions),
        Patient(lake('accounts'), 'position-deletes', position_deletes),
        Patient(lake('sessions'), 'dangling-deletes', dangling_deletes),
        Patient(lake('archive'), 'unread-small-files', unread_small_files, query=None),
        Patient(lake('audit_log'), 'many-manifests', many_manifests, ONE_REGION),
        Patient(lake('clicks'), 'unsorted', unsorted,
                'SELECT count(*), sum(id) FROM {table} '
                "WHERE customer >= 'c-500' AND customer < 'c-501'"),
        Patient(lake('heartbeats'), 'frequent-commits', frequent_commits),
        Patient(lake('invoices'), 'stalled-commit', stalled_commit),
        Patient(lake('returns'), 'slower-storage', storage_slows_down, query=None),
        Patient(lake('inventory'), 'colliding-writers', colliding_writers),
        Patient(lake('balances'), 'conflicting-writers', conflicting_writers)]
    if isinstance(engine, Trino):
        return everywhere
    return everywhere + [
        Patient(lake('profiles'), 'equality-deletes', equality_deletes),
        Patient(lake('devices'), 'dangling-equality-deletes', dangling_equality_deletes),
        Patient(lake('ledger'), 'impatient-writers', impatient_writers),
        Patient(lake('vectors'), None, deletion_vectors),
        Patient(('rest', 'shop', 'customers'), None, one_file, OTHER_CUSTOMERS),
        Patient(('rest', 'web', 'eu', 'page views'), 'small-files', small_files),
        Patient(('plain', 'shop', 'parcels'), 'small-files', small_files, OTHER_CUSTOMERS)]


def consult(engine: Engine, patient: Patient, times: int = 3) -> None:
    if patient.query:
        ask(engine, patient.name, times, patient.query)


def mixed_queries(engine: Engine) -> None:
    """Statements whose scans are easy to miscount."""
    customers, sales = ((engine.catalog, 'shop', table) for table in ('customers', 'sales_daily'))
    left, right = engine.spelled(customers), engine.spelled(sales)
    engine.run('query', [customers, sales],
               f'SELECT s.region, count(*) FROM {left} c JOIN {right} s ON c.id = s.id '
               f"WHERE c.customer <> '{SECRET}' GROUP BY s.region ORDER BY 1")
    engine.run('query', [customers, customers],
               f'SELECT count(*) FROM {left} a JOIN {left} b ON a.id = b.id + 1 '
               'WHERE a.region = 1 AND b.region = 0')
    engine.run('query', [sales], f'SELECT count(*) FROM {right}')
    engine.run('query', [sales], f'SELECT id FROM {right} WHERE id = 7 LIMIT 1')
    engine.run('explain', [sales], f'EXPLAIN SELECT max(customer) FROM {right} WHERE id < 9')
