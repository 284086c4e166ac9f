"""Very many tables, and very much data in a small file."""

import json
import os
import subprocess
import tarfile
import tempfile
import unittest

from program import PROGRAM, members, run

SCAN = ('{"report-type":"scan-report","table-name":"lake.db.t%d","snapshot-id":1,"filter":true,'
        '"schema-id":0,"projected-field-ids":[],"projected-field-names":[],"metrics":{'
        '"result-data-files":{"unit":"count","value":%d},'
        '"total-file-size-in-bytes":{"unit":"bytes","value":9000}}}\n')


def digest_of(tables, sick):
    """The exit status, the output, the messages and the peak memory."""
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as output:
        given.writelines((SCAN % (at, 900 if at == sick else 1)).encode() for at in range(tables))
        given.seek(0)
        with subprocess.Popen([PROGRAM, '--digest', '--json'], stdin=given, stdout=output,
                              stderr=subprocess.PIPE, text=True) as program:
            messages = program.stderr.read()
            _, status, usage = os.wait4(program.pid, 0)
        output.seek(0)
        return os.waitstatus_to_exitcode(status), output.read(), messages, usage.ru_maxrss << 10


class Lakes(unittest.TestCase):
    def test_200000_tables_are_exact_within_a_gibibyte(self):
        status, output, _, memory = digest_of(200_000, sick=12_345)
        result = json.loads(output)
        self.assertEqual([status, *members(result, 'tables', 'scans', 'result-files')],
                         [0, 200_000, 200_000, 200_899])
        self.assertEqual([each['table'] for each in result['problems']], ['lake.db.t12345'])
        self.assertLess(memory, 1 << 30)

    def test_one_table_past_the_limit_is_refused(self):
        status, output, messages, _ = digest_of(250_001, sick=0)
        self.assertEqual((status, output), (1, b''))
        self.assertIn('more than 250,000 tables', messages)

    def test_expansion_is_bounded(self):
        def packed(data):
            return subprocess.run(['zstd', '-q'], input=data, check=True,
                                  stdout=subprocess.PIPE).stdout

        member = tarfile.TarInfo('.passed-over')
        member.size = 1 << 40
        status, _, [message] = run(given=packed(member.tobuf()) + packed(bytes(64 << 20)) * 1000)
        self.assertEqual(status, 1)
        self.assertIn('unpacks to more than 1 GiB', message)


if __name__ == '__main__':
    unittest.main()
