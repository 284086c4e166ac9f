"""The program gives the answers that were recorded from Java Iceberg."""

import itertools
import os
from concurrent.futures import ThreadPoolExecutor

from harness import (NEWER_COMMIT_METRICS, TABLES, PlanTest, all_tables, counters, metadata,
                     recorded, scan_arguments)

# Java reports these as the constant that binding made of them, and we as they were given.
MASKED_AS_GIVEN = {
    ('orders', 'lt-int-above-range'): {'value': '(10-digit-int)'},
    ('orders', 'gt-int-above-range'): {'value': '(10-digit-int)'},
    ('orders', 'is-null-required'): {},
}
JAVA_CORPUS = ['events', 'orders', 'readings', 'users']


def with_sorted_sets(expression):
    if not isinstance(expression, dict):
        return expression
    return {key: sorted(part) if key == 'values' else with_sorted_sets(part)
            for key, part in expression.items()}


class Recorded(PlanTest):
    def assert_like_java(self, table, scan, ours):
        java = scan['report']
        self.assertEqual(counters(ours), counters(java))
        self.assertEqual(ours['metrics']['total-planning-duration']['count'], 1)
        for key in 'report-type', 'table-name', 'snapshot-id':
            self.assertEqual(ours[key], java[key])
        self.assertEqual(list(zip(ours['projected-field-ids'], ours['projected-field-names'])),
                         sorted(zip(java['projected-field-ids'], java['projected-field-names'])))
        schema_ids = {snapshot['snapshot-id']: snapshot['schema-id']
                      for snapshot in metadata(table)['snapshots']}
        self.assertEqual(ours['schema-id'], schema_ids[scan['snapshot-id']])

    def test_every_scan_on_one_and_four_threads_with_either_storage(self):
        scans = [(name, scan) for name in JAVA_CORPUS for scan in recorded(TABLES / name, 'scans')]
        self.assertEqual(len(scans), 146)
        cases = list(itertools.product(scans, [1, 4], ['atomic', 'per-thread']))
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            runs = [pool.submit(self.report, TABLES / name, *scan_arguments(scan),
                                '--threads', threads, '--storage', storage)
                    for (name, scan), threads, storage in cases]
        for ((name, scan), threads, storage), run in zip(cases, runs):
            with self.subTest(table=name, scan=scan['name'], threads=threads, storage=storage):
                ours = run.result()
                self.assert_like_java(TABLES / name, scan, ours)
                masked = scan['report']['filter']
                if (name, scan['name']) in MASKED_AS_GIVEN:
                    masked = {**scan['filter'], **MASKED_AS_GIVEN[name, scan['name']]}
                self.assertEqual(with_sorted_sets(ours['filter']), with_sorted_sets(masked))

    def test_random_scans_over_every_type_and_transform(self):
        tables = [table for table in all_tables() if table.name not in JAVA_CORPUS]
        self.assertTrue(tables)
        for table in tables:
            for scan in recorded(table, 'scans'):
                with self.subTest(table=table.name, scan=scan['name']):
                    ours = self.report(table, *scan_arguments(scan))
                    self.assert_like_java(table, scan, ours)
                    for name in 'result-data-records', 'result-delete-records':
                        self.assertEqual(ours['metrics'][name]['value'], scan[name])

    def test_every_commit(self):
        for name in JAVA_CORPUS:
            commits = recorded(TABLES / name, 'commits')
            reports = self.reports(TABLES / name, '--commits', '--name', f'rest.db.{name}')
            self.assertEqual(len(reports), len(commits))
            for ours, commit in zip(reports, commits):
                with self.subTest(table=name, snapshot=commit['snapshot-id']):
                    self.assert_commit_like_java(ours, commit)
                    self.assertEqual(ours['table-name'], f'rest.db.{name}')

    def assert_commit_like_java(self, ours, commit):
        self.assertEqual(ours['report-type'], 'commit-report')
        for key in 'snapshot-id', 'sequence-number', 'operation':
            self.assertEqual(ours[key], commit[key])
        newer = {metric: {'unit': 'count', 'value': int(commit['summary'][key])}
                 for key, metric in NEWER_COMMIT_METRICS.items() if key in commit['summary']}
        if commit['report'] is None:  # a manifest rewrite
            self.assertEqual({name: ours['metrics'][name] for name in newer}, newer)
            return
        expected = {**counters(commit['report']), **newer}
        del expected['attempts']
        self.assertEqual(ours['metrics'], expected)
