"""Takes an Avro file apart into its header and blocks, and puts it together again."""

import io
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

    def save(self, codec='deflate'):
        """Pads a file that has shrunk, since a manifest must keep its recorded length."""
        compress = {'deflate': deflate, 'snappy': snappy}.get(codec, bytes)
        header = {**self.header, b'avro.codec': codec.encode(),
                  b'padding': bytes(self.path.stat().st_size)}
        self.path.write_bytes(
            b'Obj\x01' + varint(2 * len(header))
            + b''.join(sized(key) + sized(value) for key, value in header.items())
            + b'\x00' + self.sync
            + b''.join(varint(2 * count) + sized(compress(records)) + self.sync
                       for count, records in self.blocks))
