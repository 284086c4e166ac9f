"""Spark in local mode, with Iceberg and three catalogs.

`lake` is a Hadoop catalog with the example's reporter, `plain` is one with the defaults, and `rest`
is the oracle's REST catalog with the defaults.
"""

import json
import os
import queue
import subprocess
import threading
from collections.abc import Sequence
from pathlib import Path

from engine import HERE, JVM_FLAGS, Engine, Json, Name, state_from, stop
import jvm  # which engine has put on the path

REPORTER = HERE.parents[1] / 'examples' / 'spark_reporter' / 'LogEveryReport.java'
OPENED = ['java.lang', 'java.lang.invoke', 'java.lang.reflect', 'java.io', 'java.net', 'java.nio',
          'java.util', 'java.util.concurrent', 'java.util.concurrent.atomic', 'sun.nio.ch',
          'sun.nio.cs', 'sun.security.action', 'sun.util.calendar', 'jdk.internal.ref']
PROPERTIES = {'format_version': 'format-version', 'delete_mode': 'write.delete.mode',
              'delete_granularity': 'write.delete.granularity',
              'retries': 'commit.retry.num-retries',
              'compression': 'write.parquet.compression-codec',
              'target_file_size': 'write.target-file-size-bytes'}

# On other days each version has its defaults: one plain file in 3.5, a folder of zstd files in 4.
EVENT_LOG = {('3.5', 'first-day'): {'eventLog.compress': 'true'},
             ('4.1', 'first-day'): {'eventLog.rolling.maxFileSize': '2m'},
             ('4.1', 'short-day'): {'eventLog.rolling.enabled': 'false'}}


class Spark(Engine):
    kind = 'spark'
    catalog = 'lake'
    quote = '`'
    failure_sign = 'Failed in ['

    def __init__(self, folder: Path, version: str, metrics_to: str = '') -> None:
        super().__init__(folder)
        self.version = version
        classes = jvm.class_path(HERE, f'spark-{version}', [REPORTER])
        self.rest = subprocess.Popen(
            jvm.oracle('catalog', '--warehouse', folder / 'rest',
                       *(['--metrics-to', metrics_to] if metrics_to else [])),
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, encoding='utf-8')
        with self.log.open('ab') as log:
            self.shell = subprocess.Popen(
                ['java', *JVM_FLAGS, '-Xss4m', f'-Djava.io.tmpdir={folder}',
                 *(f'--add-opens=java.base/{package}=ALL-UNNAMED' for package in OPENED),
                 '-cp', classes, 'lab.SparkShell'], cwd=folder,
                env=os.environ | {'SPARK_LOCAL_IP': '127.0.0.1', 'SPARK_USER': 'lab'},
                stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, text=True,
                encoding='utf-8')
        self.received: queue.SimpleQueue[Json] = queue.SimpleQueue()
        threading.Thread(target=self.listen_to_catalog, daemon=True).start()
        self.uri = self.received.get(timeout=120)['uri']

    def listen_to_catalog(self) -> None:
        assert self.rest.stdout
        for line in self.rest.stdout:
            self.received.put(json.loads(line))

    def ask(self, request: Json) -> Json:
        assert self.shell.stdin and self.shell.stdout
        print(json.dumps(request), file=self.shell.stdin, flush=True)
        line = self.shell.stdout.readline()
        if not line:
            raise RuntimeError('Spark ended:\n' + self.log.read_text()[-4000:])
        answer: Json = json.loads(line)
        return answer

    def begin_day(self, day: str) -> None:
        self.day = self.folder / day
        (self.day / 'events').mkdir(parents=True)
        conf = {'master': 'local[2]', 'app.name': day, 'ui.enabled': 'false',
                'driver.host': '127.0.0.1', 'driver.bindAddress': '127.0.0.1',
                'eventLog.enabled': 'true', 'eventLog.dir': (self.day / 'events').as_uri(),
                'hadoop.fs.file.impl': 'lab.LocalDisk', 'sql.shuffle.partitions': '2',
                'sql.session.timeZone': 'UTC',
                'sql.extensions': 'org.apache.iceberg.spark.extensions.'
                                  'IcebergSparkSessionExtensions',
                'sql.catalog.lake.metrics-reporter-impl': 'lab.Witness',
                'sql.catalog.rest.type': 'rest', 'sql.catalog.rest.uri': self.uri}
        for catalog in ('lake', 'plain', 'rest'):
            conf[f'sql.catalog.{catalog}'] = 'org.apache.iceberg.spark.SparkCatalog'
        for catalog in ('lake', 'plain'):
            conf[f'sql.catalog.{catalog}.type'] = 'hadoop'
            conf[f'sql.catalog.{catalog}.lock.acquire-interval-ms'] = '20'
            conf[f'sql.catalog.{catalog}.warehouse'] = f'file:{self.folder / catalog}'
        conf.update(EVENT_LOG.get((self.version, day)) or {})
        start = {f'spark.{key}': value for key, value in conf.items()}
        self.application = self.ask({'start': start})['application']

    def end_day(self) -> Path:
        self.ask({'stop': True})
        (self.day / 'driver.log').write_bytes(self.log.read_bytes())
        os.truncate(self.log, 0)
        sent = [self.received.get()['report'] for _ in range(self.received.qsize())]
        (self.day / 'rest-catalog.jsonl').write_text(
            ''.join(json.dumps(report, separators=(',', ':')) + '\n' for report in sent))
        return self.day

    def close(self) -> None:
        stop(self.shell)
        stop(self.rest)

    def execute(self, statements: Sequence[str]) -> Json:
        return {'application': self.application} | self.ask({'sql': list(statements)})

    def sink(self, table: Name, batches: list[Json]) -> None:
        """Commits each batch through Iceberg's API. Sink.java says what a batch holds."""
        self.journal.append(self.note('sink', [table]) | {'application': self.application}
                            | self.ask({'sink': self.spelled(table), 'batches': batches}))

    def create(self, table: Name, partitioning: str = '', **properties: str) -> None:
        listed = ', '.join(f"'{PROPERTIES[key]}' = '{value}'" for key, value in properties.items())
        self.run('create', [table],
                 f'CREATE TABLE {self.spelled(table)} '
                 '(id bigint, ts timestamp, region int, customer string) USING iceberg'
                 + (f' PARTITIONED BY ({partitioning})' if partitioning else '')
                 + (f' TBLPROPERTIES ({listed})' if listed else ''))

    def rows(self, first: int, count: int, region: str = 'id % 4',
             customer: str = "concat('c-', cast(id AS varchar(20)))", files: int = 1) -> str:
        return (f'SELECT id, timestamp_seconds(1767225600 + id * 60) AS ts, '
                f'cast({region} AS int) AS region, {customer} AS customer '
                f'FROM range({first}, {first + count}, 1, {files})')

    def metadata_table(self, table: Name, which: str) -> str:
        return f'{self.spelled(table)}.{which}'

    def state(self, table: Name) -> Json:
        name = self.spelled(table)
        rows = self.rows_of('metadata', table, f'''
            SELECT CASE WHEN content = 0 THEN 'data' WHEN content = 2 THEN 'equality'
                        WHEN file_format = 'PUFFIN' THEN 'vector' ELSE 'position' END,
                   file_size_in_bytes, record_count FROM {name}.files
            UNION ALL SELECT 'manifest', length, 0 FROM {name}.manifests
            UNION ALL SELECT 'snapshot', snapshot_id, 0 FROM {name}.snapshots''')
        return state_from(rows)
