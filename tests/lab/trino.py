"""Trino as one node on loopback, with an Iceberg catalog whose metastore is a folder."""

import functools
import json
import os
import socket
import subprocess
import time
import urllib.request
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from engine import HERE, JVM_FLAGS, Engine, Json, Name, state_from, stop
import jvm  # which engine has put on the path

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def installed() -> Path:
    prefix = subprocess.run([HERE.parents[1] / '.ci' / 'conda-prefix', 'trino', '--no-deps',
                             'trino-server=434'], check=True, text=True, stdout=subprocess.PIPE)
    if not prefix.stdout:
        raise RuntimeError('Trino comes from conda-forge: install micromamba')
    return Path(prefix.stdout.strip(), 'opt', 'trino-server')


def free_port() -> int:
    with socket.create_server(('127.0.0.1', 0)) as probe:
        return int(probe.getsockname()[1])


class Trino(Engine):
    kind = 'trino'
    catalog = 'lake'
    quote = '"'
    failure_sign = ':: FAILED'

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        home, port = installed(), free_port()
        self.uri = f'http://127.0.0.1:{port}'
        self.session = ''
        self.schemas: set[Name] = set()
        (folder / 'etc' / 'catalog').mkdir(parents=True)
        (folder / 'plugin').mkdir()
        (folder / 'plugin' / 'iceberg').symlink_to(home / 'plugin' / 'iceberg')
        files = {
            'config.properties': [
                'node.environment=lab', 'node.id=lab', 'node.bind-ip=127.0.0.1',
                'node.internal-address=127.0.0.1', f'http-server.http.port={port}',
                'http-server.log.enabled=false', f'discovery.uri={self.uri}',
                'web-ui.enabled=false', 'task.concurrency=1', 'task.max-writer-count=1',
                'query.max-history=20', 'query.min-expire-age=10s',
                'log.levels-file=etc/log.properties'],
            'log.properties': ['io.trino.plugin.iceberg.TrinoMetricsReporter=DEBUG'],
            'catalog/lake.properties': [
                'connector.name=iceberg', 'iceberg.catalog.type=TESTING_FILE_METASTORE',
                f'hive.metastore.catalog.dir=file://{folder}/lake',
                'iceberg.max-partitions-per-writer=1000', 'iceberg.unique-table-location=false',
                'iceberg.register-table-procedure.enabled=true']}
        for name, lines in files.items():
            (folder / 'etc' / name).write_text('\n'.join(lines) + '\n')
        with self.log.open('ab') as log:
            self.server = subprocess.Popen(
                ['java', *JVM_FLAGS, '-Djdk.attach.allowAttachSelf=true',
                 f'-Djava.io.tmpdir={folder}', '-Dconfig=etc/config.properties',
                 '-cp', f'{home}/lib/*', 'io.trino.server.TrinoServer'], cwd=folder,
                stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        try:
            self.await_line('SERVER STARTED')
            while 'error' in self.statement('SELECT count(*) FROM system.runtime.nodes'):
                time.sleep(0.2)
        except BaseException:
            self.close()
            raise

    def await_line(self, text: str) -> None:
        deadline = time.monotonic() + 300
        while text.encode() not in self.log.read_bytes():
            if self.server.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f'Trino never logged "{text}":\n{self.log.read_text()[-4000:]}')
            time.sleep(0.2)

    def logged(self, name: Name) -> str:
        return '.'.join(name[1:])

    def begin_day(self, day: str) -> None:
        self.day = self.folder / day
        self.day.mkdir()

    def end_day(self) -> Path:
        self.await_line(f'TIMELINE: Query {self.statement("SELECT 1")["query"]}')
        (self.day / 'server.log').write_bytes(self.log.read_bytes())
        os.truncate(self.log, 0)
        return self.day

    def close(self) -> None:
        stop(self.server)

    def statement(self, sql: str) -> Json:
        """A session's catalog is set, as a user's is: Trino's reports do not name it."""
        headers = {'X-Trino-User': 'lab', 'X-Trino-Catalog': self.catalog,
                   'X-Trino-Time-Zone': 'UTC'}
        if self.session:
            headers['X-Trino-Session'] = self.session
        request = urllib.request.Request(f'{self.uri}/v1/statement', sql.encode(), headers)
        rows = []
        while True:
            with DIRECT.open(request, timeout=300) as response:
                page = json.load(response)
            rows += page.get('data', [])
            if 'nextUri' not in page:
                break
            request = urllib.request.Request(page['nextUri'], headers=headers)
        outcome = {'error': page['error']['message']} if 'error' in page else {'rows': rows}
        return {'query': page['id'], 'task-ms': page['stats']['wallTimeMillis'],
                'cpu-ms': page['stats']['cpuTimeMillis']} | outcome

    def execute(self, statements: Sequence[str]) -> Json:
        with ThreadPoolExecutor(len(statements)) as clients:
            results = list(clients.map(self.statement, statements))
        times = {clock: sum(result.pop(clock) for result in results)
                 for clock in ('task-ms', 'cpu-ms')}
        return {'results': results, **times}

    def create(self, table: Name, partitioning: str = '', **properties: str) -> None:
        if table[:2] not in self.schemas:
            self.schemas.add(table[:2])
            self.run('create', [], f'CREATE SCHEMA {self.spelled(table[:2])}')
        listed = [f"partitioning = ARRAY['{partitioning}']"] if partitioning else []
        listed += [f'{key} = {value}' for key, value in properties.items()]
        self.run('create', [table],
                 f'CREATE TABLE {self.spelled(table)} '
                 '(id bigint, ts timestamp(6) with time zone, region int, customer varchar) '
                 f"WITH ({', '.join(['format = ' + repr('PARQUET'), *listed])})")

    def register_scattered(self, table: Name, files_of: Name, where: Json) -> None:
        """Adds a table that has a manifest for each of those data files of another."""
        source, folder = (self.folder.joinpath(*name) for name in (files_of, table))
        latest = max(source.glob('metadata/0*.json'))
        subprocess.run(jvm.oracle('scatter', latest, json.dumps(where), folder), check=True)
        self.run('create', [table], f"CALL system.register_table('{table[1]}', '{table[2]}', "
                                    f"'file://{folder}', 'v1.metadata.json')")

    def rows(self, first: int, count: int, region: str = 'id % 4',
             customer: str = "concat('c-', cast(id AS varchar(20)))") -> str:
        return (f"SELECT id, cast(from_unixtime(1767225600 + id * 60, 'UTC') "
                f'AS timestamp(6) with time zone) AS ts, cast({region} AS int) AS region, '
                f'cast({customer} AS varchar) AS customer '
                f'FROM (SELECT sequential_number AS id '
                f'FROM TABLE(sequence(start => {first}, stop => {first + count - 1})))')

    def metadata_table(self, table: Name, which: str) -> str:
        return self.spelled((*table[:-1], f'{table[-1]}${which}'))

    def state(self, table: Name) -> Json:
        part = functools.partial(self.metadata_table, table)
        # $files has no delete files. Trino writes only position deletes, which the summary counts.
        return state_from(self.rows_of('metadata', table, f'''
            SELECT 'data', file_size_in_bytes, record_count FROM {part('files')}
            UNION ALL SELECT 'position', 0, 0
                FROM (SELECT cast(max_by(summary['total-delete-files'], committed_at) AS int) AS n
                      FROM {part('snapshots')}), UNNEST(repeat(0, n))
            UNION ALL SELECT 'manifest', length, 0 FROM {part('manifests')}
            UNION ALL SELECT 'snapshot', snapshot_id, 0 FROM {part('snapshots')}'''))
