"""What --json writes is valid under the REST schema, and is the same report to Java."""

import json
import os
import subprocess
import sys
from pathlib import Path

from program import FIXTURES, SCAN, compact, recorded, rows, run

COLUMN = {'type': 'reference', 'name': 'a'}
CALL = {'type': 'apply', 'function': {'catalog': 'c', 'identifier': ['f']},
        'arguments': [1, COLUMN, {'type': 'not', 'child': {'type': 'is-null', 'term': 'b'}}]}
BEYOND_JAVA = [compact({**SCAN, 'filter': form}) for form in (
    {'type': 'lt', 'left': COLUMN, 'right': COLUMN},
    {'type': 'in', 'child': CALL, 'values': [1]},
    {'type': 'gt', 'left': {'type': 'reference', 'id': 1}, 'right': 7})]


def ask_java(reference, requests):
    one_line = ''.join(text.replace('\n', ' ').replace('\r', ' ') + '\n' for text in requests)
    return subprocess.run([reference / 'tools' / 'java-roundtrip'], input=one_line, check=True,
                          stdout=subprocess.PIPE, encoding='utf-8').stdout.split('\n')[:-1]


def rewritten(requests, *flags):
    status, output, messages = run('--json', *flags, given='\n'.join(requests))
    assert status == 0, messages
    return output.split('\n')[:-1]


def main():
    if not os.environ.get('ICEMETRICS_REFERENCE'):
        print('skipped: ICEMETRICS_REFERENCE is not set')
        return 77
    from jsonschema import Draft202012Validator
    reference = Path(os.environ['ICEMETRICS_REFERENCE'])
    schema = Draft202012Validator(
        json.loads((reference / 'reference' / 'wire' / 'report-metrics.schema.json').read_bytes()))

    given = [row['json'] for row in rows(FIXTURES / 'wire' / 'accept.jsonl')
             if row['name'] != 'spec-filter-id-reference'] + list(map(compact, recorded()))
    ours = rewritten(given)
    answers = ask_java(reference, given + ours)
    failures = [f'given: {text}\nours: {line}\nJava: {after}' for text, line, before, after
                in zip(given, ours, answers[:len(given)], answers[len(given):], strict=True)
                if after.startswith('ERROR') or not (before.startswith('ERROR') or before == after)]

    written = ours + rewritten(BEYOND_JAVA) + rewritten(BEYOND_JAVA, '--sanitize')
    sys.setrecursionlimit(10_000)
    failures += [f'not valid: {line}' for line in written if not schema.is_valid(json.loads(line))]
    print(*failures, f'{len(failures)} failures in {len(written)} reports', sep='\n')
    return 1 if failures else 0


if __name__ == '__main__':
    sys.exit(main())
