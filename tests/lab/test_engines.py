"""Follows the digest's advice in a real engine. Usage: test_engines.py ENGINE [FOLDER]

With a folder, the logs and the tables stay in it, and savings.md is written there.
"""

import contextlib
import json
import re
import sys
import tempfile
import unittest
from collections import Counter
from pathlib import Path
from typing import Any

from collector import Collector
from cures import cure_of
from days import end_day, started
from engine import HERE, Engine, Json
from patients import SECRET
from savings import savings
from trial import Trial, digest, explain, journal_of, logs_of, open_problems

ENGINE = sys.argv[1]
IN_SPARK = ENGINE.startswith('spark')
TOTALS = ['scans', 'commits', 'failures', 'retries', 'planning-nanoseconds', 'result-files',
          'result-bytes']


def totals_by_the_manual(spark: Engine, logs: list[Path]) -> list[list[Any]]:
    """Runs the SQL of docs/rows.md, which reads the folder `rows`."""
    (spark.folder / 'rows').mkdir()
    (spark.folder / 'rows' / 'node.jsonl').write_text(explain('--rows', *logs), 'utf-8')
    page = (HERE.parents[1] / 'docs' / 'rows.md').read_text('utf-8')
    [sql] = re.findall(r'### Spark.*?```sql\n(.*?);\n```', page, re.S)
    spark.begin_day('sums')
    answers = [spark.rows_of('query', (), statement) for statement in sql.split(';')]
    end_day(spark, {})
    return answers[-1]


def canonical(reports: list[Json]) -> Counter[str]:
    return Counter(json.dumps(report, sort_keys=True) for report in reports)


class RealEngine(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls) -> None:
        cleanup = contextlib.ExitStack()
        cls.addClassCleanup(cleanup.close)
        folder = Path(*sys.argv[2:] or [cleanup.enter_context(tempfile.TemporaryDirectory())])
        folder.mkdir(parents=True, exist_ok=True)
        cls.collector = Collector('--rows', folder / 'collected.jsonl')
        cleanup.callback(cls.collector.stop)
        with started(ENGINE, folder.resolve(), cls.collector.uri) as cls.engine:
            cls.trial = Trial(cls.engine)
            if IN_SPARK:
                cls.sums = totals_by_the_manual(cls.engine, logs_of(cls.trial.sick_day))
        (folder / 'savings.md').write_text(savings(cls.engine, cls.trial), 'utf-8')

    def test_each_sickness_is_found_and_no_healthy_table_is_listed(self) -> None:
        self.assertEqual({problem['table'] for problem in self.trial.diagnosis['problems']},
                         {self.engine.logged(case.patient.name) for case in self.trial.cases})
        for case in self.trial.cases:
            with self.subTest(case.patient.name):
                cure = cure_of(self.engine, case.patient.sickness or '')
                found = {problem['kind']: problem for problem in case.problems}
                self.assertIn(cure.kind, found)
                self.assertEqual(found[cure.kind]['engine'], self.engine.kind)
                self.assertEqual(bool(found[cure.kind]['statements']), cure.by_owner is None)

    def test_each_statement_runs_keeps_rows_and_history_and_touches_only_its_table(self) -> None:
        for case in self.trial.cases:
            with self.subTest(case.patient.name):
                assert case.after
                self.assertEqual(case.errors, [])
                self.assertEqual(case.after.rows, case.before.rows)
                self.assertLessEqual(case.before.snapshot_ids, case.after.snapshot_ids)
                self.assertEqual([path for path in case.touched
                                  if not path.is_relative_to(case.before.folder)], [])
                if any(problem['statements'] for problem in case.problems):
                    self.assertTrue(case.touched)

    def test_on_the_next_day_each_problem_is_gone(self) -> None:
        later = digest(*logs_of(self.trial.treatment_day, self.trial.next_day))
        for patient in self.trial.patients:
            with self.subTest(patient.name):
                remains = patient.sickness and cure_of(self.engine, patient.sickness).remains
                left = open_problems(later, self.engine.logged(patient.name))
                self.assertEqual([each for each in left if each['kind'] != remains], [])

    def test_the_logs_of_all_days_show_each_rewrite_and_recovery_as_a_fix(self) -> None:
        trial = self.trial
        whole = digest(*logs_of(trial.sick_day, trial.treatment_day, trial.next_day))
        fixed = {(each['table'], each['kind']) for each in whole['fixed']}
        for case in trial.cases:
            cure = cure_of(self.engine, case.patient.sickness or '')
            was_rewritten = case.after and case.after.snapshot_ids != case.before.snapshot_ids
            if was_rewritten or cure.kind in ('slow-commits', 'planning-regression'):
                with self.subTest(case.patient.name):
                    self.assertIn((self.engine.logged(case.patient.name), cure.kind), fixed)

    def test_the_queries_give_the_same_answers(self) -> None:
        first, second = ({entry['sql'][0]: entry['results'][0]['rows']
                          for entry in journal_of(day) if entry['purpose'] == 'query'}
                         for day in (self.trial.sick_day, self.trial.next_day))
        written = {entry['tables'][0] for entry in journal_of(self.trial.next_day)
                   if entry['purpose'] == 'write'}
        for patient in self.trial.patients:
            if patient.query and self.engine.logged(patient.name) not in written:
                query = patient.query.format(table=self.engine.spelled(patient.name))
                self.assertEqual(second[query], first[query])

    def test_no_literal_comes_out(self) -> None:
        logs = logs_of(self.trial.sick_day)
        for mode in '--digest', '--digest --json', '--rows', '--json', '':
            self.assertNotIn(SECRET, explain(*mode.split(), *logs))

    @unittest.skipUnless(IN_SPARK, 'a reporter for Spark')
    def test_the_example_s_reporter_logs_every_report_and_without_it_no_scan_is(self) -> None:
        day = self.trial.sick_day
        logged = [json.loads(line) for line in explain('--json', day / 'driver.log').splitlines()]
        got = [report for entry in journal_of(day) for report in entry['reports']]
        self.assertGreater(sum(report['report-type'] == 'scan-report' for report in got), 50)
        self.assertEqual(canonical(got) - canonical(logged), Counter())
        self.assertEqual({report['report-type'] for report in logged
                          if report['table-name'] == 'plain.shop.parcels'}, {'commit-report'})

    @unittest.skipUnless(IN_SPARK, 'SQL for Spark')
    def test_the_manual_s_sql_over_rows_gives_the_digest_s_totals(self) -> None:
        totals = [sum(row[column] or 0 for row in self.sums) for column in range(1, 8)]
        self.assertEqual(totals, [self.trial.diagnosis[key] for key in TOTALS])
        self.assertEqual(len(self.sums), self.trial.diagnosis['tables'])

    @unittest.skipUnless(IN_SPARK, 'a REST catalog for Spark')
    def test_the_collector_gets_what_spark_sends_to_its_rest_catalog(self) -> None:
        def reports(path: Path) -> list[Json]:
            return [json.loads(line) for line in path.read_bytes().splitlines()]

        folder = self.engine.folder
        sent = [report for path in folder.glob('*/rest-catalog.jsonl') for report in reports(path)]
        kept = [row['report'] for row in reports(folder / 'collected.jsonl')]
        self.assertEqual(*(canonical([report | {'filter': None} for report in each])
                           for each in (kept, sent)))
        scans = sum(report['report-type'] == 'scan-report' for report in sent)
        self.assertGreater(scans, 10)
        self.assertEqual(self.collector.scans(), scans)
        result = digest(folder / 'collected.jsonl')
        self.assertEqual(result['problems'], [])
        self.assertEqual([(each['table'], each['kind']) for each in result['fixed']],
                         [('rest.web.eu.page views', 'small-files')])
        self.assertIn('rest.web.eu.page views', self.collector.page())


if __name__ == '__main__':
    unittest.main(argv=sys.argv[:1])
