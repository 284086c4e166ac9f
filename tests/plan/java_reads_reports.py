"""Java's parser reads every report that the program writes, and finds the same in it."""

import json
import os
import subprocess
import sys
from pathlib import Path

from harness import NEWER_COMMIT_METRICS, all_tables, counters, recorded, run, scan_arguments


def written_reports():
    for table in all_tables():
        requests = [scan_arguments(scan) for scan in recorded(table, 'scans')] + [['--commits']]
        for arguments in requests:
            result = run(table, '--json', *arguments)
            result.check_returncode()
            yield from result.stdout.splitlines()


def agree(ours, java):
    """Java drops the metrics that it does not know."""
    known = {name: ours['metrics'].get(name) for name in java['metrics']}
    dropped = set(counters(ours)) - set(known)
    return {**ours, 'metrics': known} == java and dropped <= set(NEWER_COMMIT_METRICS.values())


def main():
    reference = os.environ.get('ICEMETRICS_REFERENCE')
    if not reference:
        print('skipped: ICEMETRICS_REFERENCE is not set')
        return 77
    lines = list(written_reports())
    answers = subprocess.run([Path(reference) / 'tools' / 'java-roundtrip'],
                             input='\n'.join(lines) + '\n', stdout=subprocess.PIPE,
                             encoding='utf-8', check=True).stdout.splitlines()
    failures = [f'ours: {line}\nJava: {answer}' for line, answer in zip(lines, answers, strict=True)
                if answer.startswith('ERROR') or not agree(json.loads(line), json.loads(answer))]
    print(*failures, f'{len(lines) - len(failures)} of {len(lines)} reports agree', sep='\n')
    return 1 if failures or not lines else 0


if __name__ == '__main__':
    sys.exit(main())
