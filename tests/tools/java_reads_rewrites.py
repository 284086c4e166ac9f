"""What --json writes is valid under the REST schema, and is the same report to Java."""

import json
import os
import sys
from pathlib import Path

import oracle
from program import FIXTURES, SCAN, compact, recorded, rows, run

COLUMN = {'type': 'reference', 'name': 'a'}
CALL = {'type': 'apply', 'function': {'catalog': 'c', 'identifier': ['f']},
        'arguments': [1, COLUMN, {'type': 'not', 'child': {'type': 'is-null', 'term': 'b'}}]}
BEYOND_JAVA = [compact({**SCAN, 'filter': form}) for form in (
    {'type': 'lt', 'left': COLUMN, 'right': COLUMN},
    {'type': 'in', 'child': CALL, 'values': [1]},
    {'type': 'gt', 'left': {'type': 'reference', 'id': 1}, 'right': 7})]


def rewritten(requests, *flags):
    status, output, messages = run('--json', *flags, given='\n'.join(requests))
    assert status == 0, messages
    return output.split('\n')[:-1]


def invalid(reports):
    """The schema is not part of the project."""
    if not os.environ.get('ICEMETRICS_REFERENCE'):
        print('skipped the schema: ICEMETRICS_REFERENCE is not set')
        return []
    from jsonschema import Draft202012Validator
    path = Path(os.environ['ICEMETRICS_REFERENCE'], 'reference/wire/report-metrics.schema.json')
    schema = Draft202012Validator(json.loads(path.read_bytes()))
    sys.setrecursionlimit(10_000)
    return [line for line in reports if not schema.is_valid(json.loads(line))]


def main():
    given = [row['json'] for row in rows(FIXTURES / 'wire' / 'accept.jsonl')
             if row['name'] != 'spec-filter-id-reference'] + list(map(compact, recorded()))
    ours = rewritten(given)
    answers = oracle.ask('reports', given + ours)
    failures = [f'given: {text}\nours: {line}\nJava: {after}' for text, line, before, after
                in zip(given, ours, answers[:len(given)], answers[len(given):], strict=True)
                if after.startswith('ERROR') or not (before.startswith('ERROR') or before == after)]

    written = ours + rewritten(BEYOND_JAVA) + rewritten(BEYOND_JAVA, '--sanitize')
    failures += [f'not valid: {line}' for line in invalid(written)]
    print(*failures, f'{len(failures)} failures in {len(written)} reports', sep='\n')
    return 1 if failures else 0


if __name__ == '__main__':
    sys.exit(main())
