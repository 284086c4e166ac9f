"""Seeded damage to real logs: no crash, no hang, valid output, and no difference by the sieve."""

import gzip
import json
import random
import unittest

from program import COMMIT, LAB, LOGS, compact, rewrite, run

PIECES = [b'{', b'}', b'"', b'\\', b'\n', b"'", b', ', b'(', b')', b'[', b']', b'\xff', b'\0', b'-',
          b'9223372036854775807', b'Exception', b'.', b'#', b'${']
OTHER = b'26/03/09 10:00:00 INFO TaskSetManager: Finished task 7.0 in stage 3.0 (TID 91)\n'


def samples():
    trino = gzip.decompress((LAB / 'trino-434' / 'first-day' / 'server.log.gz').read_bytes())
    [events] = (LAB / 'spark-3.5' / 'short-day' / 'events').iterdir()
    kept = [line for line in trino.splitlines(True) if b'balances' in line][:25]
    kept += [line for line in events.read_bytes().splitlines(True)
             if b'planning duration' in line or b'DriverAccum' in line][:12]
    for path in [*sorted(LOGS.glob('*.log')), *sorted(LOGS.glob('field/[bdfz]*.log')),
                 LOGS / 'stored' / 'rows-0.2.0.jsonl']:
        kept += path.read_bytes().splitlines(True)
    return kept


def damaged(line, chance):
    for _ in range(chance.randrange(3)):
        at = chance.randrange(len(line) + 1)
        line = line[:at] + chance.choice(PIECES) + line[at + chance.choice([0, 1, 9, 9999]):]
    return line


class Mutations(unittest.TestCase):
    def test_whatever_is_read_can_be_stored_and_digested(self):
        for seed in range(6):
            chance = random.Random(seed)
            given = b''.join(damaged(line, chance) for line in samples() * 2)
            status, written, _ = run('--rows', given=given)
            self.assertIn(status, (0, 1), seed)
            self.assertGreater(len([json.loads(line) for line in written.split('\n')[:-1]]), 20)
            status, [result], messages = rewrite(written, '--digest')
            self.assertEqual((status, messages, result['reports']), (0, [], written.count('\n')),
                             seed)

    def test_lines_that_are_passed_over_hide_nothing(self):
        """The first block of a log is read line by line, and the rest through the sieve."""
        chance, start = random.Random(1), OTHER + compact(COMMIT).encode() + b'\n'
        lines = [damaged(line, chance) for line in samples() * 2 if len(line) < 4000]
        for first in range(0, len(lines), 12):
            given = start + b''.join(line + b'\n' + OTHER * 2 for line in lines[first:first + 12])
            early, late = (rewrite(OTHER * count + given, '--rows') for count in (0, 1000))
            self.assertEqual(len(early[2]), len(late[2]), (first, early[2], late[2]))
            self.assertEqual([[row['time'], row['report']] for row in early[1]],
                             [[row['time'], row['report']] for row in late[1]], first)
            self.assertEqual(late[1][0]['line'], 1002)


if __name__ == '__main__':
    unittest.main()
