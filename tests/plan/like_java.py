"""Compares the program with the answers that Java gave beside a table."""

import os
from concurrent.futures import ThreadPoolExecutor

from harness import PlanTest, counters, metadata, recorded, scan_arguments

# Java 1.4.2, which made the commits of the older tables, did not yet copy these from a summary.
NEWER_COMMIT_METRICS = {'manifests-created': 'manifests-created',
                        'manifests-kept': 'manifests-kept',
                        'manifests-replaced': 'manifests-replaced',
                        'entries-processed': 'manifest-entries-processed'}


class LikeJava(PlanTest):
    def assert_scans_like_java(self, tables, options=((),)):
        """Plans every scan with each list of options. Returns the number of scans."""
        scans = [(table, scan) for table in tables for scan in recorded(table, 'scans')]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            runs = [(table, scan, more,
                     pool.submit(self.report, table, *scan_arguments(scan), *more))
                    for table, scan in scans for more in options]
        for table, scan, more, run in runs:
            with self.subTest(table=table.name, scan=scan['name'], options=more):
                self.assert_scan_like_java(table, scan, run.result())
        return len(scans)

    def assert_scan_like_java(self, table, scan, ours):
        java = scan['report']
        self.assertEqual(counters(ours), counters(java))
        for name in 'result-data-records', 'result-delete-records':
            self.assertEqual(ours['metrics'][name]['value'], scan[name])
        self.assertEqual(ours['metrics']['total-planning-duration']['count'], 1)
        for key in 'report-type', 'table-name', 'snapshot-id':
            self.assertEqual(ours[key], java[key])
        self.assertEqual(ours['filter'], scan['masked'])
        self.assertEqual(list(zip(ours['projected-field-ids'], ours['projected-field-names'])),
                         sorted(zip(java['projected-field-ids'], java['projected-field-names'])))
        if scan['select']:  # Java then reports the id 0
            document = metadata(table)
            ids = {each['snapshot-id']: each['schema-id'] for each in document['snapshots']}
            self.assertEqual(ours['schema-id'],
                             ids.get(scan['snapshot-id'], document['current-schema-id']))
        else:
            self.assertEqual(ours['schema-id'], java['schema-id'])

    def assert_commits_like_java(self, tables):
        """Returns the number of commits."""
        compared = 0
        for table in tables:
            reports = self.reports(table, '--commits', '--name', f'rest.db.{table.name}')
            for ours, commit in zip(reports, recorded(table, 'commits'), strict=True):
                with self.subTest(table=table.name, snapshot=commit['snapshot-id']):
                    self.assert_commit_like_java(ours, commit)
                    self.assertEqual(ours['table-name'], f'rest.db.{table.name}')
                compared += 1
        return compared

    def assert_commit_like_java(self, ours, commit):
        self.assertEqual(ours['report-type'], 'commit-report')
        for key in 'snapshot-id', 'sequence-number', 'operation':
            self.assertEqual(ours[key], commit[key])
        newer = {metric: {'unit': 'count', 'value': int(commit['summary'][key])}
                 for key, metric in NEWER_COMMIT_METRICS.items() if key in commit['summary']}
        if commit['report'] is None:  # 1.4.2 did not report a manifest rewrite
            self.assertEqual({name: ours['metrics'][name] for name in newer}, newer)
            return
        expected = counters(commit['report'])
        if '1.4.2' in commit['report']['metadata']['iceberg-version']:
            expected |= newer
        del expected['attempts']
        self.assertEqual(ours['metrics'], expected)
