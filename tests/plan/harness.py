"""Runs icemetrics-plan on the recorded tables, or on copies that a test may alter."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

PROGRAM = os.environ['ICEMETRICS_PLAN']
TABLES = Path(os.environ['ICEMETRICS_FIXTURES']) / 'tables'
EXTRA_COUNTERS = {'result-data-records', 'result-delete-records', 'uncompacted-data-files'}


def without_proxies():
    """The environment as it is now; the tests' catalogs are on loopback."""
    return {name: value for name, value in os.environ.items()
            if not name.lower().endswith('_proxy')}


def run(*arguments):
    return subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True, encoding='utf-8',
                          timeout=60, check=False, env=without_proxies())


def all_tables():
    return sorted(scans.parent for scans in TABLES.parent.glob('*/*/scans.jsonl'))


def recorded(table, kind):
    with open(table / f'{kind}.jsonl', encoding='utf-8') as lines:
        return [json.loads(line) for line in lines]


def scan_arguments(scan):
    return ['--filter', json.dumps(scan['filter']), '--name', scan['report']['table-name'],
            '--java-hashes', *(['--snapshot', scan['snapshot-id']] if scan['snapshot-id'] else []),
            *(['--select', ','.join(scan['select'])] if scan['select'] else [])]


def counters(report):
    """The counters that Java has too."""
    return {name: metric for name, metric in report['metrics'].items()
            if 'value' in metric and name not in EXTRA_COUNTERS}


def metadata_file(table):
    [file] = table.glob('metadata/*.metadata.json')
    return file


def metadata(table):
    return json.loads(metadata_file(table).read_bytes())


def edit_metadata(table, change):
    document = metadata(table)
    change(document)
    metadata_file(table).write_text(json.dumps(document))


def current_snapshot(document):
    return next(snapshot for snapshot in document['snapshots']
                if snapshot['snapshot-id'] == document['current-snapshot-id'])


def manifest_list(table):
    return table / 'metadata' / Path(current_snapshot(metadata(table))['manifest-list']).name


def where(column, operator, value):
    key = 'values' if isinstance(value, list) else 'value'
    return json.dumps({'type': operator, 'term': column, key: value})


class PlanTest(unittest.TestCase):
    maxDiff = None

    def copy_of(self, name):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        return Path(shutil.copytree(TABLES / name, Path(folder.name) / name))

    def reports(self, *arguments):
        result = run(*arguments, '--json')
        self.assertEqual((result.returncode, result.stderr), (0, ''))
        return [json.loads(line) for line in result.stdout.splitlines()]

    def report(self, *arguments):
        [report] = self.reports(*arguments)
        return report

    def assert_plans_like(self, table, name):
        self.assertEqual(counters(self.report(table)), counters(self.report(TABLES / name)))

    def assert_refused(self, arguments, *phrases, status=1):
        result = run(*arguments)
        self.assertEqual((result.returncode, result.stdout), (status, ''), result.stderr)
        for phrase in phrases:
            self.assertIn(str(phrase), result.stderr)
