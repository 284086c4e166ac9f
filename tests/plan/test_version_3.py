"""Deletion vectors, deletes that name their data file, and the types of format version 3."""

import json
import struct
import tempfile
from pathlib import Path

import avro
from harness import PlanTest, edit_metadata, where
from written_table import (DELETED, EQUALITY, POSITIONS, entry, longs, path_of, vector,
                           write_table)

# The specification's example: this instant hashes to -2047944441, and one nanosecond and one
# microsecond after it to -1207196810.
INSTANT, NANOS, DAY = '2017-11-16T22:31:08', 1_510_871_468 * 10**9, 17_486


class Written(PlanTest):
    def table(self, *arguments, **options):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        return write_table(Path(folder.name), *arguments, **options)

    def values(self, table, *names):
        metrics = self.report(table)['metrics']
        return [metrics[name]['value'] if name in metrics else None for name in names]

    def planned(self, table, condition):
        """The files' sizes are powers of two, so their sum says which were planned."""
        return self.report(table, '--filter', condition)['metrics'][
            'total-file-size-in-bytes']['value']


class Deletes(Written):
    def test_a_vector_replaces_position_deletes_but_not_equality_deletes(self):
        table = self.table({'id': 'long'}, [
            entry('a'), entry('b'), entry('c'), entry('newer', sequence=5),
            vector('a', 4, 40), vector('b', 1, 2), vector('gone', 4, 700), vector('newer', 4, 800),
            entry('for-all', POSITIONS, 2, 100),
            entry('for-a', POSITIONS, 2, 500, referenced_data_file=path_of('a')),
            entry('keys', EQUALITY, 3, 10_000, equality_ids=[1])])
        self.assertEqual(self.values(table, 'indexed-delete-files', 'dvs',
                                     'positional-delete-files', 'equality-delete-files'),
                         [7, 4, 2, 1])
        self.assertEqual(self.values(table, 'result-delete-files', 'result-delete-records',
                                     'total-delete-file-size-in-bytes'),
                         [6, 2 + 2 + 10 + 3 * 10, 40 + 2 + 100 + 3 * 10_000])

    def test_a_position_delete_file_that_names_its_data_file(self):
        for version in 2, 3:
            table = self.table({'id': 'long'}, [
                entry('a'), entry('b'), entry('c', sequence=3), entry('for-all', POSITIONS, 3, 100),
                entry('for-a', POSITIONS, 2, 1, referenced_data_file=path_of('a')),
                entry('for-b', POSITIONS, 1, 2, referenced_data_file=path_of('b')),
                entry('too-old', POSITIONS, 2, 4, referenced_data_file=path_of('c'))],
                version=version)
            self.assertEqual(self.values(table, 'result-delete-files',
                                         'total-delete-file-size-in-bytes', 'dvs'),
                             [5, 303, 0])

    def test_vectors_that_the_specification_forbids(self):
        twice = self.table({'id': 'long'}, [entry('a'), vector('a', 2, 9), vector('a', 3, 9)])
        self.assert_refused([twice], path_of('a'), 'more than one deletion vector')
        nameless = self.table({'id': 'long'}, [entry('v', POSITIONS, file_format='PUFFIN')])
        self.assert_refused([nameless], 'm1.avro', 'names no data file')

    def test_a_cut_that_takes_only_a_deleted_entry_is_refused_too(self):
        table = self.table({'id': 'long'}, [entry('a'), entry('b', status=DELETED)])
        self.assertEqual(self.values(table, 'result-data-files'), [1])
        file = avro.File(table / 'metadata' / 'm0.avro')
        whole = file.path.read_bytes()
        file.path.write_bytes(whole[:whole.rindex(file.sync, 0, -1) + len(file.sync)])
        self.assert_refused([table], file.path, 'cut short')


class Types(Written):
    def test_nanoseconds_are_compared_exactly(self):
        for kind, zone in ('timestamp_ns', ''), ('timestamptz_ns', '+00:00'):
            table = self.table({'t': kind}, [
                entry(f'{at}', size=1 << at, bounds={1: longs(NANOS + at, NANOS + at)})
                for at in range(3)])
            self.assertEqual(self.planned(table, where('t', 'eq', f'{INSTANT}.000000001{zone}')), 2)
            self.assertEqual(self.planned(table, where('t', 'gt', INSTANT + zone)), 6)
            self.assertEqual(self.planned(table, where('t', 'lt-eq', NANOS // 1000)), 1)
            for beyond in '2300-01-01T00:00:00' + zone, NANOS:
                self.assert_refused([table, '--filter', where('t', 'lt', beyond)], kind)

    def test_transforms_of_nanoseconds(self):
        for transform, value in {'year': 47, 'month': 574, 'day': DAY, 'hour': DAY * 24 + 22,
                                 'bucket[1000]': (-1207196810 & 0x7FFFFFFF) % 1000}.items():
            table = self.table({'t': 'timestamp_ns'}, [
                entry(f'{at}', size=1 << at, partition={'p0': value - 1 + at}) for at in range(3)],
                spec=[(1, transform)])
            self.assertEqual(self.planned(table, where('t', 'eq', f'{INSTANT}.000001001')), 2)

    def test_a_date_that_was_promoted_keeps_its_bounds_in_days(self):
        for kind in 'timestamp', 'timestamp_ns':
            table = self.table({'t': kind}, [
                entry(f'{at}', size=1 << at, bounds={1: [struct.pack('<i', DAY + at)] * 2})
                for at in range(2)])
            self.assertEqual(self.planned(table, where('t', 'gt', INSTANT)), 2)

    def test_types_without_literals_are_selected_and_tested_for_null(self):
        for kind in ('variant', 'geometry', 'geometry(srid:4326)', 'geography',
                     'geography(OGC:CRS84, spherical)', 'unknown'):
            with self.subTest(kind):
                table = self.table({'id': 'long', 'x': kind}, [
                    entry('none', size=1, nulls={2: 0}, bounds={2: longs(1, 2)}),
                    entry('all', size=2, nulls={2: 10})])
                self.assertEqual(self.report(table, '--select', 'x')['projected-field-ids'], [2])
                self.assertEqual([self.planned(table, json.dumps({'type': test, 'term': 'x'}))
                                  for test in ('is-null', 'not-null')],
                                 [3, 0] if kind == 'unknown' else [2, 1])
                self.assert_refused([table, '--filter', where('x', 'eq', '00')], 'not a value')

    def test_a_partition_field_with_a_list_of_sources(self):
        for sources, transform, expected in ([1], 'day', 1), ([1, 2], 'zorder', 3):
            table = self.table({'t': 'timestamp', 'id': 'long'}, [
                entry(f'{at}', size=1 << at, partition={'p0': DAY + at}) for at in range(2)],
                spec=[(1, 'day')])
            edit_metadata(table, lambda document: document['partition-specs'][0].update(fields=[
                {'source-ids': sources, 'transform': transform, 'name': 'p0', 'field-id': 1000}]))
            self.assertEqual(self.planned(table, where('t', 'eq', INSTANT)), expected)
