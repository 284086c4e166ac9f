"""Huge input under a cap on address space. Sanitizers need more than the cap."""

import itertools
import resource
import subprocess
import tempfile
import unittest

from program import COMMIT, PROGRAM, SCAN, compact, lines

MEGABYTE = 1_000_000
BEFORE, AFTER = compact({**SCAN, 'filter': '@'}).split('"@"')


def run_capped(pieces, *arguments, cap=1 << 30):
    """Streams the pieces and then one good report; gives the status, output and messages."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as messages:
        with subprocess.Popen(
                [PROGRAM, *arguments], stdin=subprocess.PIPE, stdout=output, stderr=messages,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (cap, cap))) as program:
            for piece in itertools.chain(pieces, ['\n', lines([COMMIT])]):
                program.stdin.write(piece.encode())
        output.seek(0)
        messages.seek(0)
        return program.returncode, output.read().decode(), messages.read().decode()


class Limits(unittest.TestCase):
    def check_refused(self, pieces, limit):
        status, output, messages = run_capped(pieces, '--json')
        self.assertEqual((status, output), (1, lines([COMMIT])))
        self.assertIn(f'<stdin>:1: exceeds the {limit} limit', messages)

    def test_a_record_of_400_megabytes(self):
        self.check_refused([BEFORE, '"', *['x' * MEGABYTE] * 400, '"', AFTER], 'size')

    def test_300000_levels(self):
        negations = '{"type":"not","child":' * 300_000 + 'true' + '}' * 300_000
        self.check_refused([BEFORE, negations, AFTER], 'nesting')
        self.check_refused(['[' * 300_000, ']' * 300_000], 'nesting')

    def test_too_many_values(self):
        self.check_refused([BEFORE, '[', '1,' * 4 * MEGABYTE, '1]', AFTER], 'value')

    def test_memory_does_not_grow_with_the_input(self):
        padded = compact({**SCAN, 'metadata': {'pad': 'x' * 100_000}}) + ','
        status, output, _ = run_capped(['[', *[padded] * 600, ']'], '--summary', cap=40 << 20)
        self.assertEqual(status, 0)
        self.assertIn('scans      600\n', output)


if __name__ == '__main__':
    unittest.main()
