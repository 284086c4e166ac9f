"""Tables that Java did not write, against what PyIceberg 0.11.1 plans."""

import os
import unittest
from pathlib import Path

from harness import TABLES, PlanTest, where

REFERENCE = os.environ.get('ICEMETRICS_REFERENCE')
FIGURES = 'result-data-files', 'total-file-size-in-bytes', 'result-delete-files'


class OtherWriters(PlanTest):
    def figures(self, *arguments, names=FIGURES):
        metrics = self.report(*arguments)['metrics']
        return [metrics[name]['value'] for name in names]

    def test_pyiceberg_s_zstd(self):
        table = TABLES.parent / 'pyiceberg_zstd'
        self.assertEqual(self.figures(table), [2, 1852, 0])
        self.assertEqual(self.figures(table, '--filter', where('id', 'gt', 4)), [1, 920, 0])

    @unittest.skipUnless(REFERENCE, 'ICEMETRICS_REFERENCE is not set')
    def test_the_tables_of_duckdb_s_extension(self):
        outside = Path(REFERENCE) / 'reference' / 'outside'
        self.assertEqual(self.figures(outside / 'null_stats'), [3, 4655, 0])
        self.assertEqual(self.figures(outside / 'upgraded_to_v3'), [2, 2640, 0])
        self.assertEqual(self.figures(outside / 'deletion_vector'), [1, 928, 1])
        self.assertEqual(self.figures(outside / 'deletion_vector', names=(
            'dvs', 'positional-delete-files', 'result-delete-records')), [1, 0, 1])
