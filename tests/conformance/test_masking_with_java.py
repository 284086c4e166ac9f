"""Masks seeded near-misses of dates, times and powers of ten, here and in Java.

Usage: test_masking_with_java.py ICEMETRICS_EXPLAIN
"""

import json
import random
import subprocess
import sys
import unittest

import oracle

EXPLAIN = sys.argv[1]
SHAPES = ["2000-02-29", "1900-02-28", "0000-01-01", "10:15", "10:15:30.123456789",
          "2011-12-31T23:59", "2011-01-30T08:30:59.5Z", "1969-12-31T00:00:00-18:00",
          "9999-12-31T23:59:59.999999999+17:59", "9999-12-31T23:59:59.999999Z",
          "2262-04-11T23:47:16", "1677-09-21T00:12:44.1234567"]


def near_miss(rng):
    text = list(rng.choice(SHAPES))
    for _ in range(rng.randrange(3)):
        at = rng.randrange(len(text) + 1)
        text[at:at + rng.randrange(2)] = rng.choice([*"0134569:-+.,TtZz \n\r\x85\u2028é😀", ""])
    return "".join(text)


def literals():
    rng = random.Random(20261225)
    yield from (near_miss(rng) for _ in range(6000))
    yield from (sign * (10**power + off) for power in range(19) for off in (-2, -1, 0, 1)
                for sign in (1, -1))
    yield from (float(f"{digits}e{power}") for power in range(-320, 308)
                for digits in ("1", "9.999999999999998", "1.0000000000000002"))


def output_of(command, line):
    return json.loads(subprocess.run(command, input=line, check=True, text=True,
                                     stdout=subprocess.PIPE).stdout)


class Masking(unittest.TestCase):
    def test_each_literal_is_masked_as_java_masks_it(self):
        values = list(literals())
        plain = {"type": "in", "term": "x", "values": values}
        report = {"report-type": "scan-report", "table-name": "t", "snapshot-id": 1,
                  "filter": plain, "schema-id": 0, "projected-field-ids": [],
                  "projected-field-names": [], "metrics": {}}
        java = json.loads(*oracle.ask("masks", [json.dumps(plain)]))
        ours = output_of([EXPLAIN, "--json", "--sanitize", "--java-hashes"],
                         json.dumps(report))["filter"]
        answers = zip(values, ours["values"], java["values"], strict=True)
        self.assertEqual([each for each in answers if each[1] != each[2]][:10], [])


unittest.main(argv=sys.argv[:1])
