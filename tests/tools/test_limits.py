"""Huge input under a cap on address space. Sanitizers need more than the cap."""

import itertools
import resource
import subprocess
import tempfile
import unittest

from program import COMMIT, PAIRS, PROGRAM, SCAN, compact, lines

MEGABYTE = 1_000_000
SMALL_CAP = 56 << 20  # most of it goes to mapping the shared libraries
BEFORE, AFTER = compact({**SCAN, 'filter': '@'}).split('"@"')
JAVA_BEFORE, JAVA_AFTER = PAIRS['false'][0].split('false')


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


def cpu_seconds(pieces):
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    run_capped(pieces, '--json')
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before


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

    def test_java_s_text_has_the_same_limits(self):
        self.check_refused([JAVA_BEFORE, *['x' * MEGABYTE] * 70, JAVA_AFTER], 'size')
        self.check_refused([JAVA_BEFORE, 'not(' * 300_000, 'true', ')' * 300_000, JAVA_AFTER],
                           'nesting')
        self.check_refused([JAVA_BEFORE, 'true', JAVA_AFTER.replace('[1,', '[' + '1,' * 3_000_001)],
                           'value')

    def test_memory_does_not_grow_with_a_wrapper_or_an_array(self):
        for start, end in ('{"reports":[', '0]}'), ('[', ']'):
            padded = (compact({**SCAN, 'snapshot-id': number, 'metadata': {'pad': 'x' * 100_000}})
                      + ',' for number in range(600))
            status, output, _ = run_capped([start, *padded, end], '--summary', cap=SMALL_CAP)
            self.assertEqual(status, 0)
            self.assertIn('scans      600\n', output)

    def test_going_back_over_bad_records_stays_linear(self):
        """Each of these lines could go on to the file's end, and holds the start of another."""
        for start in '{"report-type":"scan-report","a":[\n', PAIRS['false'][0][:60] + '\n':
            seconds = [cpu_seconds([start * count]) for count in (1500, 6000)]
            self.assertLess(seconds[1], 8 * seconds[0] + 0.5, start)


if __name__ == '__main__':
    unittest.main()
