"""Java's parser, behind a catalog with a prefix and a token, gets every report under its table."""

import itertools
import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import jvm
from harness import EXTRA_COUNTERS, PlanTest, all_tables, recorded, scan_arguments

PLACES = [(['db'], 'plain'), (['sales report', 'a+b'], '50%/é')]
OURS_ALONE = EXTRA_COUNTERS | {'manifest-read-duration', 'manifest-filter-duration'}


class JavaCatalog(PlanTest):
    def post_all(self, uri):
        """Yields each post as the catalog prints it."""
        properties = ['-p', f'uri={uri}', '-p', 'token=open-sesame',
                      '-p', 'rest-metrics-reporting-enabled=true']
        places = itertools.cycle(PLACES)
        for table in all_tables():
            requests = [scan_arguments(scan) for scan in recorded(table, 'scans')]
            for arguments, (levels, name) in zip(requests + [['--commits', '--name', '']], places):
                arguments[arguments.index('--name') + 1] = '.'.join(['prod', *levels, name])
                for report in self.reports(table, *arguments, *properties):
                    report['metrics'] = {key: metric for key, metric in report['metrics'].items()
                                         if key not in OURS_ALONE}
                    yield {'namespace': levels, 'table': name, 'report': report}

    def test_every_report_arrives_and_reads_the_same(self):
        command = jvm.oracle('catalog', '--prefix', 'catalogs/main%7Cwh', '--token', 'open-sesame')
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                              encoding='utf-8') as catalog, ThreadPoolExecutor() as pool:
            try:
                uri = json.loads(catalog.stdout.readline())['uri']
                received = pool.submit(lambda: [json.loads(line) for line in catalog.stdout])
                sent = list(self.post_all(uri))
            finally:
                catalog.stdin.close()
        self.assertGreater(len(sent), 500)
        for ours, java in zip(sent, received.result(), strict=True):
            self.assertEqual(ours, java)
