"""Takes an Avro file apart into its header and blocks, puts it together again, or writes one."""

import io
import json
import subprocess
import zlib


def read_long(stream):
    zigzag = shift = 0
    while True:
        [byte] = stream.read(1)
        zigzag |= (byte & 0x7F) << shift
        shift += 7
        if byte < 0x80:
            return (zigzag >> 1) ^ -(zigzag & 1)


def read_bytes(stream):
    return stream.read(read_long(stream))


def varint(number):
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + varint(number >> 7)


def sized(data):
    return varint(2 * len(data)) + data


def snappy(data):
    """One literal: valid Snappy, though no smaller."""
    literal = b'\xFC' + (len(data) - 1).to_bytes(4, 'little') + data if data else b''
    return varint(len(data)) + literal + zlib.crc32(data).to_bytes(4, 'big')


def deflate(data):
    return zlib.compress(data)[2:-4]


def zstd(data):
    return subprocess.run(['zstd', '-q'], input=data, stdout=subprocess.PIPE, check=True).stdout


def encode(kind, value):
    """Of a union, the first branch is null."""
    if isinstance(kind, list):
        return b'\x00' if value is None else b'\x02' + encode(kind[1], value)
    if kind in ('int', 'long'):
        return varint(value << 1 ^ value >> 63)
    if kind in ('string', 'bytes'):
        return sized(value.encode() if kind == 'string' else value)
    if kind == 'boolean':
        return bytes([value])
    if kind['type'] == 'array':
        items = b''.join(encode(kind['items'], item) for item in value)
        return varint(2 * len(value)) + items + b'\x00' * bool(value)
    if kind['type'] == 'record':
        return b''.join(encode(field['type'], value.get(field['name'])) for field in kind['fields'])
    return encode(kind['type'], value)


def container(header, sync, blocks):
    return (b'Obj\x01' + varint(2 * len(header))
            + b''.join(sized(key) + sized(value) for key, value in header.items())
            + b'\x00' + sync
            + b''.join(varint(2 * count) + sized(data) + sync for count, data in blocks))


def write(path, schema, records, header):
    """One block for each record."""
    header = {**header, 'avro.schema': json.dumps(schema), 'avro.codec': 'deflate'}
    path.write_bytes(container({key.encode(): text.encode() for key, text in header.items()},
                               bytes(range(16)),
                               [(1, deflate(encode(schema, record))) for record in records]))


class File:
    """Reads a file that was written with deflate."""

    def __init__(self, path):
        self.path = path
        data = path.read_bytes()
        stream = io.BytesIO(data)
        stream.seek(4)
        self.header = {}
        while count := read_long(stream):
            self.header.update((read_bytes(stream), read_bytes(stream)) for _ in range(count))
        self.sync = stream.read(16)
        self.header_size = stream.tell()
        self.blocks = []
        while stream.tell() < len(data):
            self.blocks.append((read_long(stream), zlib.decompress(read_bytes(stream), -15)))
            stream.read(16)

    def save(self, codec='deflate', padding=0):
        compress = {'deflate': deflate, 'snappy': snappy, 'zstandard': zstd}.get(codec, bytes)
        header = {**self.header, b'avro.codec': codec.encode(), b'padding': bytes(padding)}
        self.path.write_bytes(container(
            header, self.sync, [(count, compress(records)) for count, records in self.blocks]))
