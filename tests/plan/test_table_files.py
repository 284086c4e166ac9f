"""Tables are read however they were saved, and refused with the cause when they cannot be."""

import gzip
import json
import os
import random
from unittest import mock

import avro
from harness import (TABLES, PlanTest, counters, current_snapshot, edit_metadata, manifest_list,
                     metadata, metadata_file, run, where)


def current_manifests(table):
    """In the order of the manifest list."""
    rows = b''.join(records for _, records in avro.File(manifest_list(table)).blocks)
    listed = [file for file in table.glob('metadata/*.avro') if file.name.encode() in rows]
    return sorted(listed, key=lambda file: rows.index(file.name.encode()))


class FindingMetadata(PlanTest):
    def setUp(self):
        self.table = self.copy_of('orders')
        self.folder = self.table / 'metadata'
        self.hint = self.folder / 'version-hint.text'

    def test_without_a_hint_the_highest_version_is_read(self):
        self.hint.unlink()
        (self.folder / 'v9.metadata.json').rename(self.folder / 'v10.metadata.json')
        (self.folder / 'v9.metadata.json').write_text('older')
        self.assert_plans_like(self.table, 'orders')

    def test_the_names_that_catalogs_give(self):
        self.hint.unlink()
        metadata_file(self.table).rename(self.folder / '00009-5b1e.metadata.json')
        (self.folder / '00008-ffff.metadata.json').write_text('older')
        self.assert_plans_like(self.table, 'orders')

        (self.folder / '00009-0000.metadata.json').write_text('a commit that lost the race')
        self.assert_refused([self.table], 'several metadata files of version 9')
        self.hint.write_text('00009-5b1e')
        self.assert_plans_like(self.table, 'orders')

    def test_a_hint_that_lags_behind(self):
        (self.folder / 'v8.metadata.json').write_text('older')
        self.hint.write_text('8')
        self.assert_plans_like(self.table, 'orders')

    def test_a_hint_that_names_a_missing_file(self):
        self.hint.write_text('10')
        self.assert_refused([self.table], 'version 10', 'version-hint.text')

    def test_byte_order_marks_and_crlf(self):
        file = metadata_file(self.table)
        text = json.dumps({**metadata(self.table), 'note': 'é😀'}, indent=2, ensure_ascii=False)
        (self.folder / 'v20.metadata.json').write_text('read only if the hint is not')
        for encoding in 'utf-8', 'utf-16-le', 'utf-16-be':
            with self.subTest(encoding):
                file.write_bytes(('\ufeff' + text.replace('\n', '\r\n')).encode(encoding))
                self.hint.write_bytes('\ufeff9\r\n'.encode(encoding))
                self.assert_plans_like(self.table, 'orders')

    def test_gzip(self):
        plain = metadata_file(self.table)
        packed = gzip.compress(plain.read_bytes())
        file = plain.rename(self.folder / 'v9.gz.metadata.json')
        file.write_bytes(packed)
        self.assert_plans_like(self.table, 'orders')
        file.write_bytes(packed[:-100])
        self.assert_refused([self.table], file, 'cut short')

    def add_a_dropped_table(self, name):
        dead = {**metadata(TABLES / 'users'), 'table-uuid': 'dead'}
        (self.folder / name).write_bytes(gzip.compress(json.dumps(dead, sort_keys=True).encode()))
        return self.folder / name

    def test_two_tables_in_one_folder(self):
        self.hint.unlink()
        live = metadata_file(self.table).rename(self.folder / '00001-5b1e.metadata.json')
        older = self.add_a_dropped_table('00000-aaaa.gz.metadata.json')
        dead = self.add_a_dropped_table('00005-aaaa.gz.metadata.json')
        self.assert_refused([self.table], '2 tables', f'{dead} (table-uuid dead)', live)
        self.assertNotIn(older.name, run(self.table).stderr)
        self.assert_plans_like(live, 'orders')
        self.assertEqual(self.report(live)['table-name'], 'orders')

    def test_a_hint_does_not_lead_on_to_another_table(self):
        self.add_a_dropped_table('v10.gz.metadata.json')
        self.assert_plans_like(self.table, 'orders')

    def test_a_metadata_file_of_any_name_in_any_folder(self):
        self.hint.unlink()
        file = metadata_file(self.table).rename(self.folder / 'current.metadata.json')
        self.assert_refused([self.table], 'with a version', file)
        elsewhere = self.folder.rename(self.table / 'elsewhere')
        self.assert_plans_like((elsewhere / file.name).rename(elsewhere / 'table.json'), 'orders')
        self.assert_refused([elsewhere / file.name], f'{file.name}: No such file')

    def test_a_folder_that_is_not_a_table(self):
        self.assert_refused([self.table / 'absent'], 'absent', 'No such file')
        metadata_file(self.table).unlink()
        self.assert_refused([self.table], 'no metadata file')


class ReadingMetadata(PlanTest):
    def test_a_location_other_than_that_of_the_files(self):
        table = self.copy_of('events')
        edit_metadata(table, lambda document: document.update(location='gs://moved/'))
        self.assert_plans_like(table, 'events')

    def test_the_earliest_form_of_version_1(self):
        table = self.copy_of('legacy')
        manifests = [f's3://elsewhere/{file.name}' for file in current_manifests(table)]
        expected = counters(self.report(table))

        def simplify(document):
            snapshot = current_snapshot(document)
            for key in 'manifest-list', 'summary', 'schema-id':
                del snapshot[key]
            snapshot['manifests'] = manifests
            for key in 'schemas', 'current-schema-id', 'partition-specs', 'default-spec-id':
                del document[key]
            document['partition-spec'] = []

        edit_metadata(table, simplify)
        for name in 'result-data-files', 'total-file-size-in-bytes', 'total-data-manifests':
            self.assertEqual(counters(self.report(table))[name], expected[name])

    def test_a_table_with_no_snapshot_has_no_report(self):
        table = self.copy_of('orders')
        for current in -1, None:
            edit_metadata(table, lambda document: document.update(
                {'snapshots': [], 'current-snapshot-id': current}))
            self.assert_refused([table], 'no snapshot', status=0)
            self.assert_refused([table, '--commits'], 'no snapshot', status=0)
        self.assert_refused([table, '--select', 'absent'], 'no column "absent"')

    def test_a_column_is_named_as_in_the_schema_that_is_read(self):
        table = self.copy_of('orders')
        expected = counters(self.report(table, '--filter', where('order_id', 'lt', 100)))

        def rename(document):
            renamed = json.loads(json.dumps(document['schemas'][0]).replace('"order_id"', '"key"'))
            document['schemas'].append({**renamed, 'schema-id': 5})
            document['current-schema-id'] = 5

        edit_metadata(table, rename)
        now = self.report(table, '--filter', where('key', 'lt', 100))
        then = self.report(table, '--filter', where('order_id', 'lt', 100),
                           '--snapshot', now['snapshot-id'])
        self.assertEqual((now['schema-id'], counters(now)), (5, expected))
        self.assertEqual((then['schema-id'], counters(then)), (0, expected))

    def test_a_dropped_column_still_decides_which_deletes_apply(self):
        table = self.copy_of('events')

        def drop_all(document):
            document['schemas'].append({'type': 'struct', 'schema-id': 5, 'fields': []})
            document['current-schema-id'] = 5

        edit_metadata(table, drop_all)
        self.assert_plans_like(table, 'events')

    def test_an_unknown_transform_prunes_nothing(self):
        table = self.copy_of('users')
        file = metadata_file(table)
        file.write_text(file.read_text().replace('bucket[4]', 'zorder'))
        report = self.report(table, '--filter', where('user_id', 'lt', 10**9))
        self.assertEqual(counters(report), counters(self.report(TABLES / 'users')))

    def test_what_is_not_handled_is_named(self):
        changes = {
            'format version 4': lambda document: document.update({'format-version': 4}),
            '"tensor" is not supported':
                lambda document: document['schemas'][0]['fields'][0].update(type='tensor'),
            '"location" is missing': lambda document: document.pop('location'),
            '"snapshots" is not an array': lambda document: document.update(snapshots=7),
            'no snapshot with id 7': lambda document: document.update({'current-snapshot-id': 7}),
            'no partition spec with id 0': lambda document: document['partition-specs'].clear(),
        }
        for phrase, change in changes.items():
            with self.subTest(phrase):
                table = self.copy_of('orders')
                edit_metadata(table, change)
                self.assert_refused([table], phrase)

    def test_cut_json(self):
        table = self.copy_of('orders')
        file = metadata_file(table)
        file.write_bytes(file.read_bytes()[:900])
        self.assert_refused([table], file, 'invalid JSON')


class ReadingManifests(PlanTest):
    def setUp(self):
        self.table = self.copy_of('events')
        self.list = manifest_list(self.table)
        self.manifests = current_manifests(self.table)

    def test_other_codecs_and_empty_blocks(self):
        files = [avro.File(path) for path in [self.list, *self.manifests]]
        for codec in 'null', 'snappy', 'zstandard':
            with self.subTest(codec):
                for file in files:
                    file.blocks.insert(0, (0, b''))
                    file.save(codec)
                self.assert_plans_like(self.table, 'events')
        files[1].save('bzip2')
        self.assert_refused([self.table], files[1].path, 'codec "bzip2" is not supported')

    def test_a_zstd_block_that_is_none(self):
        file = avro.File(self.manifests[0])
        [(count, records)] = file.blocks
        for block in records, avro.zstd(records)[:-9]:
            file.path.write_bytes(avro.container({**file.header, b'avro.codec': b'zstandard'},
                                                 file.sync, [(count, block)]))
            self.assert_refused([self.table], file.path, 'the block after record 0 is damaged')

    def test_a_stale_length(self):
        for path in self.manifests:
            file, length = avro.File(path), path.stat().st_size
            del file.header[b'schema']
            file.save()
            self.assertLess(path.stat().st_size, length)
        self.assert_plans_like(self.table, 'events')

    def test_fields_are_found_by_id(self):
        file = avro.File(self.list)
        file.header[b'avro.schema'] = file.header[b'avro.schema'].replace(b'_data_files', b'_files')
        file.save()
        self.assert_plans_like(self.table, 'events')

    def test_a_missing_or_cut_file(self):
        for path in self.list, self.manifests[0], self.manifests[-1]:
            whole = path.read_bytes()
            between_blocks = avro.File(path).header_size
            for size in 0, 3, 100, between_blocks, between_blocks + 40, len(whole) - 1:
                with self.subTest(file=path.name, size=size):
                    path.write_bytes(whole[:size])
                    self.assert_refused([self.table, '--threads', 4], path, 'cut short')
            path.unlink()
            self.assert_refused([self.table, '--threads', 4], path, 'No such file')
            path.write_bytes(whole)

    def test_a_manifest_of_the_right_length_that_lacks_entries(self):
        file = avro.File(self.manifests[0])
        file.blocks.clear()
        file.save(padding=file.path.stat().st_size)
        self.assert_refused([self.table], file.path, '0 live entries')

    def test_a_delete_manifest_where_a_data_manifest_belongs(self):
        file = avro.File(self.manifests[-1])
        file.path = self.manifests[0]
        file.save()
        self.assert_refused([self.table], file.path, 'wrong kind')

    def test_a_file_that_is_not_avro(self):
        self.list.write_text('<Error>AccessDenied</Error>')
        self.assert_refused([self.table], self.list, 'not an Avro file')

    # Avro C does not free its reader when it gives up on a file.
    @mock.patch.dict(os.environ, LSAN_OPTIONS='detect_leaks=0')
    def test_a_damaged_byte_is_refused_or_unnoticed_but_never_a_crash(self):
        generator = random.Random(1)
        statuses = set()
        for path in self.list, self.manifests[0], self.manifests[-1]:
            whole = path.read_bytes()
            for _ in range(30):
                damaged = bytearray(whole)
                damaged[generator.randrange(len(whole))] ^= 1 << generator.randrange(8)
                path.write_bytes(damaged)
                result = run(self.table, '--json', '--threads', 1)
                statuses.add(result.returncode)
                self.assertRegex(result.stderr, r'\A(icemetrics-plan: .*\n)?\Z')
            path.write_bytes(whole)
        self.assertEqual(statuses, {0, 1})
