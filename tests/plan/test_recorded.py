"""The program gives the answers that were recorded from Java Iceberg."""

from harness import TABLES, all_tables, metadata, recorded
from like_java import LikeJava


def with_commits():
    return [table for table in all_tables() if (table / 'commits.jsonl').exists()]


class Recorded(LikeJava):
    def test_every_scan(self):
        self.assertGreater(self.assert_scans_like_java(all_tables(), [('--threads', 4)]), 400)

    def test_one_thread_and_atomic_storage_count_the_same(self):
        self.assert_scans_like_java([TABLES / 'events', TABLES / 'readings'], [
            ('--threads', 1), ('--threads', 1, '--storage', 'atomic'),
            ('--threads', 4, '--storage', 'atomic')])

    def test_every_commit(self):
        self.assertGreater(self.assert_commits_like_java(with_commits()), 100)

    def test_the_random_tables_cover_what_is_new_in_java(self):
        tables = [table for table in all_tables() if table.parent.name == 'random']
        self.assertEqual({metadata(table)['format-version'] for table in tables}, {1, 2, 3})
        moved = {name for table in tables for kind in ('scans', 'commits')
                 for row in recorded(table, kind)
                 for name, metric in row['report']['metrics'].items() if metric.get('value')}
        self.assertLessEqual({'dvs', 'added-dvs', 'removed-dvs', 'positional-delete-files',
                              'equality-delete-files', 'skipped-delete-files', 'manifests-kept',
                              'skipped-delete-manifests', 'manifest-entries-processed'}, moved)
        schemas = str([metadata(table)['schemas'] for table in tables])
        for name in 'timestamp_ns', 'timestamptz_ns', 'variant', 'unknown', 'geometry', 'geography':
            self.assertIn(name, schemas)
