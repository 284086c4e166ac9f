"""Writes a table's metadata by the specification, including what Java would not write."""

import json
import struct

import avro

LOCATION = 's3://warehouse/db/written'
DATA, POSITIONS, EQUALITY = range(3)
DELETED = 2


def record(name, *fields):
    return {'type': 'record', 'name': name, 'fields': [
        {'field-id': number, 'name': field, 'type': kind} for number, field, kind in fields]}


def optional(kind):
    return ['null', kind]


def by_column(key, kind):
    return optional({'type': 'array', 'logicalType': 'map', 'items': record(
        f'k{key}_v{key + 1}', (key, 'key', 'int'), (key + 1, 'value', kind))})


def entry_schema(spec):
    partition = record('r102', *[(field['field-id'], field['name'], optional('int'))
                                 for field in spec])
    return record('manifest_entry', (0, 'status', 'int'), (1, 'snapshot_id', optional('long')),
                  (3, 'sequence_number', optional('long')),
                  (4, 'file_sequence_number', optional('long')), (2, 'data_file', record(
                      'r2', (134, 'content', 'int'), (100, 'file_path', 'string'),
                      (101, 'file_format', 'string'), (102, 'partition', partition),
                      (103, 'record_count', 'long'), (104, 'file_size_in_bytes', 'long'),
                      (109, 'value_counts', by_column(119, 'long')),
                      (110, 'null_value_counts', by_column(121, 'long')),
                      (125, 'lower_bounds', by_column(126, 'bytes')),
                      (128, 'upper_bounds', by_column(129, 'bytes')),
                      (135, 'equality_ids',
                       optional({'type': 'array', 'items': 'int', 'element-id': 136})),
                      (143, 'referenced_data_file', optional('string')),
                      (144, 'content_offset', optional('long')),
                      (145, 'content_size_in_bytes', optional('long')))))


LIST_SCHEMA = record(
    'manifest_file', (500, 'manifest_path', 'string'), (501, 'manifest_length', 'long'),
    (502, 'partition_spec_id', 'int'), (517, 'content', 'int'), (515, 'sequence_number', 'long'),
    (516, 'min_sequence_number', 'long'), (503, 'added_snapshot_id', 'long'),
    (504, 'added_files_count', 'int'), (505, 'existing_files_count', 'int'),
    (506, 'deleted_files_count', 'int'), (512, 'added_rows_count', 'long'),
    (513, 'existing_rows_count', 'long'), (514, 'deleted_rows_count', 'long'))


def path_of(name):
    return f'{LOCATION}/data/{name}'


def pairs(values):
    return [{'key': key, 'value': value} for key, value in values.items()] or None


def entry(name, content=DATA, sequence=1, size=1000, status=1, bounds=None, nulls=None, **more):
    """`bounds` has the two encoded bounds of each column id. The file has ten rows."""
    bounds, nulls = bounds or {}, nulls or {}
    return {'status': status, 'snapshot_id': 1, 'sequence_number': sequence,
            'file_sequence_number': sequence, 'data_file': {
                'content': content, 'file_path': path_of(name), 'file_format': 'PARQUET',
                'partition': {}, 'record_count': 10, 'file_size_in_bytes': size,
                'value_counts': pairs(dict.fromkeys(nulls, 10)), 'null_value_counts': pairs(nulls),
                'lower_bounds': pairs({key: both[0] for key, both in bounds.items()}),
                'upper_bounds': pairs({key: both[1] for key, both in bounds.items()}), **more}}


def vector(data_file, sequence, size):
    return entry('vectors.puffin', POSITIONS, sequence, 9000, file_format='PUFFIN', record_count=2,
                 referenced_data_file=path_of(data_file), content_offset=4,
                 content_size_in_bytes=size)


def longs(*values):
    return [struct.pack('<q', value) for value in values]


def write_table(folder, columns, entries, spec=(), version=3):
    """Columns have the ids 1, 2, ... Each field of `spec` is a column's id and a transform."""
    (folder / 'metadata').mkdir()
    schema = {'type': 'struct', 'schema-id': 0, 'fields': [
        {'id': number, 'name': name, 'type': kind, 'required': False}
        for number, (name, kind) in enumerate(columns.items(), 1)]}
    spec = [{'source-id': source, 'transform': transform, 'name': f'p{at}', 'field-id': 1000 + at}
            for at, (source, transform) in enumerate(spec)]
    manifests = []
    for deletes in 0, 1:
        held = [each for each in entries if min(each['data_file']['content'], 1) == deletes]
        if not held:
            continue
        file = folder / 'metadata' / f'm{deletes}.avro'
        avro.write(file, entry_schema(spec), held, {'format-version': str(version)})
        live = sum(each['status'] != DELETED for each in held)
        manifests.append(dict.fromkeys((field['name'] for field in LIST_SCHEMA['fields']), 0) | {
            'manifest_path': f'{LOCATION}/metadata/{file.name}', 'content': deletes,
            'manifest_length': file.stat().st_size, 'sequence_number': 9, 'added_snapshot_id': 1,
            'added_files_count': live, 'deleted_files_count': len(held) - live})
    avro.write(folder / 'metadata' / 'list.avro', LIST_SCHEMA, manifests, {})
    (folder / 'metadata' / 'v1.metadata.json').write_text(json.dumps({
        'format-version': version, 'table-uuid': '00000000-0000-4000-8000-000000000001',
        'location': LOCATION, 'last-sequence-number': 9, 'last-updated-ms': 1, 'next-row-id': 0,
        'last-column-id': len(columns), 'schemas': [schema], 'current-schema-id': 0,
        'partition-specs': [{'spec-id': 0, 'fields': spec}], 'default-spec-id': 0,
        'last-partition-id': 999 + len(spec), 'current-snapshot-id': 1, 'snapshots': [{
            'snapshot-id': 1, 'sequence-number': 9, 'timestamp-ms': 1, 'schema-id': 0,
            'summary': {'operation': 'overwrite'},
            'manifest-list': f'{LOCATION}/metadata/list.avro'}]}))
    return folder
