"""A catalog on Java's parser, with a prefix and a token, gets every report under its table."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import all_tables, recorded, run, scan_arguments
from java_reads_reports import agree

PLACES = [(['db'], 'plain'), (['sales report', 'a+b'], '50%/é')]


def post_all(uri):
    """Yields the namespace, the table and the report of each post."""
    properties = ['-p', f'uri={uri}', '-p', 'token=open-sesame',
                  '-p', 'rest-metrics-reporting-enabled=true']
    for table in all_tables():
        requests = [scan_arguments(scan) for scan in recorded(table, 'scans')]
        for arguments in requests + [['--commits', '--name', '']]:
            for levels, name in PLACES:
                arguments[arguments.index('--name') + 1] = '.'.join(['prod', *levels, name])
                result = run(table, '--json', *arguments, *properties)
                if result.returncode or result.stderr:
                    sys.exit(result.stderr)
                yield from ((levels, name, json.loads(line)) for line in result.stdout.splitlines())


def main():
    reference = os.environ.get('ICEMETRICS_REFERENCE')
    if not reference:
        print('skipped: ICEMETRICS_REFERENCE is not set')
        return 77
    command = [Path(reference) / 'tools' / 'java-catalog', '--prefix', 'catalogs/main%7Cwh',
               '--token', 'open-sesame']
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding='utf-8') as catalog, \
            ThreadPoolExecutor() as pool:
        try:
            uri = json.loads(catalog.stdout.readline())['uri']
            received = pool.submit(lambda: [json.loads(line) for line in catalog.stdout])
            sent = list(post_all(uri))
        finally:
            catalog.terminate()
    failures = [f'ours: {ours}\nJava: {java}'
                for ours, java in zip(sent, received.result(), strict=True)
                if ours[:2] != (java['namespace'], java['table'])
                or not agree(ours[2], java['report'])]
    print(*failures, f'{len(sent) - len(failures)} of {len(sent)} reports arrived', sep='\n')
    return 1 if failures or not sent else 0


if __name__ == '__main__':
    sys.exit(main())
