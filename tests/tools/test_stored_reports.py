"""What each release wrote: every report as wire JSON, and then as the logging reporter's line."""

import json
import unittest

from program import LOGS, digest, rewrite


class StoredReports(unittest.TestCase):
    def test_they_open_whole(self):
        for release, count in (('3b950e1', 4), ('fecd928', 6)):
            text = (LOGS / 'stored' / f'reports-{release}.log').read_text('utf-8')
            wire, logged = (text.splitlines(keepends=True)[first::2] for first in (0, 1))
            for form in (wire, logged):
                self.assertEqual(rewrite(''.join(form)), (0, list(map(json.loads, wire)), []))
                counted = digest(''.join(form))
                self.assertEqual([counted[key] for key in ('scans', 'commits', 'failures')],
                                 [1, 1, count - 2])


unittest.main()
