"""--digest on generated days, and on single tables at the edges of its rules."""

import gzip
import json
import random
import re
import sys
import unittest

from program import SAMPLE_FOLDER, SCAN, digest, lines, recorded, run

sys.path.insert(0, str(SAMPLE_FOLDER))
from make_day import GIB, KIB, MIB, TIB, Day, commit, log_line, scan, wire_json  # noqa: E402

SICK = {'prod.ops.audit_log': 'slow-planning', 'prod.web.clicks': 'no-pruning',
        'prod.cdc.accounts': 'needs-compaction', 'prod.iot.readings': 'small-files',
        'prod.app.sessions': 'small-files', 'prod.sales.orders': 'planning-regression',
        'prod.sales.inventory': 'commit-retries'}


def kinds(result):
    return {problem['table']: problem['kind'] for problem in result['problems']}


def log_of(reports):
    """Of one table, spread over a day."""
    for number, report in enumerate(reports):
        report.table, report.number = 'c.db.t', number
        report.second_of_day = 86_400 * number / len(reports)
    return ''.join(map(log_line, reports))


def problems_in(reports):
    return [each for worst in digest(log_of(reports))['problems']
            for each in [worst, *worst['also']]]


def planned_in(seconds, size=256 * MIB):
    return scan(seconds, 12, size, (3, 60), 700)


class WholeDays(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.reports = list(Day().reports(50_000))
        cls.result = digest(''.join(map(log_line, cls.reports)))
        cls.problems = {problem['table']: problem for problem in cls.result['problems']}

    def test_the_sick_tables_and_no_other_are_listed_worst_first(self):
        self.assertEqual(kinds(self.result), SICK)
        costs = [problem['table-cost-seconds'] for problem in self.result['problems']]
        self.assertEqual(costs, sorted(costs, reverse=True))

    def test_the_totals(self):
        scans = [report for report in self.reports if report.column]
        self.assertEqual(
            [self.result[key] for key in ('reports', 'tables', 'scans', 'first-time', 'last-time')],
            [50_000, 300, len(scans), '2026-03-09T00:00:00Z', '2026-03-09T23:59:58Z'])
        self.assertEqual(self.result['result-files'],
                         sum(report.counters['result-data-files'] for report in scans))

    def test_each_problem_leads_to_a_report_of_its_table_and_to_a_remedy(self):
        for table, problem in self.problems.items():
            self.assertEqual(self.reports[problem['line'] - 1].table, table)
        self.assertIn("CALL prod.system.rewrite_manifests(table => 'ops.audit_log')",
                      self.problems['prod.ops.audit_log']['remedy'])
        self.assertIn('delete-file-threshold', self.problems['prod.cdc.accounts']['remedy'])
        self.assertIn('at about 2026-03-09 14:00,', self.problems['prod.sales.orders']['summary'])

    def test_an_application_is_named_only_where_it_stands_out(self):
        self.assertEqual({table: problem['app-id'][-4:] for table, problem in self.problems.items()
                          if problem['app-id']},
                         {'prod.sales.inventory': '0077', 'prod.cdc.accounts': '0012'})

    def test_shapes(self):
        clicks = [report for report in self.reports if report.table == 'prod.web.clicks']
        first = self.result['shapes-by-bytes'][0]
        self.assertEqual((first['table'], first['shape'], first['scans']),
                         ('prod.web.clicks', 'user_agent = ?', len(clicks)))
        self.assertEqual(self.result['shapes-by-planning'][0]['shape'], 'request_id = ?')


class OtherDays(unittest.TestCase):
    def test_milder_and_worse_ones(self):
        for seed, severity, hour in (2, 0.5, 9.5), (3, 3, 21):
            day = Day(tables=60, seed=seed, severity=severity, jump_hour=hour)
            reports = list(day.reports(8000))
            random.Random(seed).shuffle(reports)  # as from many files, in any order
            result = digest(''.join(log_line(report, wire_json) for report in reports))
            self.assertEqual(kinds(result), SICK)

    def test_without_times_order_stands_in(self):
        result = digest(''.join(wire_json(report) + '\n' for report in Day(40).reports(3000)))
        self.assertEqual((kinds(result), result['first-time']), (SICK, None))
        [jump] = [each for each in result['problems'] if each['kind'] == 'planning-regression']
        self.assertAlmostEqual(jump['figures']['from-report'], 3000 * 14 / 24, delta=100)

    def test_real_small_tables_are_healthy(self):
        self.assertEqual(digest(lines(recorded()))['problems'], [])

    def test_the_shipped_sample_is_what_its_generator_writes_and_fits_a_screen(self):
        file = SAMPLE_FOLDER / 'day.log.gz'
        self.assertTrue(gzip.decompress(file.read_bytes()).decode()
                        == ''.join(map(log_line, Day(40).reports(3000))))
        status, output, messages = run('--digest', 'day.log.gz', cwd=SAMPLE_FOLDER)
        self.assertEqual((status, messages), (0, []))
        self.assertEqual(set(re.findall(r'^ \d\. (\S+):', output, re.M)), set(SICK))
        self.assertLessEqual(len(output.splitlines()), 50)
        self.assertIn(output, (SAMPLE_FOLDER.parents[2] / 'docs' / 'digest.md').read_text('utf-8'))

    def test_top(self):
        given = (SAMPLE_FOLDER / 'day.log.gz').read_bytes()
        self.assertEqual(len(digest(given, '--top', '2')['problems']), 2)
        self.assertIn('and 5 more tables', run('--digest', '--top=2', given=given)[1])


class Rules(unittest.TestCase):
    def check(self, reports, *expected):
        self.assertEqual([problem['kind'] for problem in problems_in(reports)], list(expected))

    def test_one_report_is_enough_if_it_costs_enough(self):
        self.check([scan(95, 40, GIB, (9000, 1), 900_000)], 'slow-planning')
        self.check([scan(1, 40_000, 500 * MIB, (8, 0), 0)], 'no-pruning')
        self.check([scan(1, 60_000, 9 * MIB, (8, 80), 0)], 'small-files')
        self.check([commit(1, 1, 400_000, 30_000)], 'needs-compaction')
        self.check([commit(1, 1, 4000, 300 * MIB, 50_000)], 'needs-compaction')
        self.check([scan(1, 500, 200 * MIB, (8, 80), 0, deletes=9000)], 'heavy-deletes')
        self.check([commit(90, 1, 100, GIB)], 'slow-commits')
        self.check([scan(0.06, 90, 20 * KIB, (2, 30), 400)])
        self.check([commit(3, 5, 100, GIB)])

    def test_a_table_is_listed_once_with_all_its_problems(self):
        self.check([scan(95, 40_000, 500 * MIB, (9000, 1), 0)], 'no-pruning', 'slow-planning')

    def test_what_is_cheap_each_time_is_free_however_often(self):
        self.check([scan(0.02, 1, 128 * MIB, (50, 0), 5000) for _ in range(2000)])
        self.check([scan(0.02, 40, 20 * KIB, (40, 0), 0) for _ in range(2000)])
        self.check([scan(0.2, 500, 26 * MIB, (9, 90), 0) for _ in range(500)])

    def test_reading_all_is_no_fault_without_a_filter(self):
        given = log_of([scan(1, 40_000, 19 * TIB / 40_000, (8, 0), 0)])
        for other in 'true', 'not_null(ref(name="a"))':
            self.assertEqual(kinds(digest(re.sub(r'ref\(.*?\)"', other, given))), {})

    def test_a_client_that_counts_no_skipped_files_is_judged_by_the_table_s_size(self):
        go = scan(1, 4000, 500 * MIB, (8, 0), 0)
        del go.counters['skipped-data-files']
        self.check([commit(1, 1, 4000, 500 * MIB), go], 'no-pruning')
        self.check([commit(1, 1, 90_000, 500 * MIB), go])

    def test_a_table_that_has_been_compacted_since(self):
        self.check([commit(1, 1, 400_000, 30_000), commit(9, 1, 30, 400 * MIB)])

    def test_a_slowdown_that_ended(self):
        [found] = problems_in([planned_in(3 if 100 <= at < 140 else 0.08) for at in range(240)])
        self.assertEqual(found['summary'], 'Planning went from 80.0 ms to 3.00 s at about '
                         '2026-03-09 10:00 until 2026-03-09 14:00, for 40 scans')

    def test_what_is_no_slowdown(self):
        chance = random.Random(1)
        self.check([planned_in(9 if at == 150 else 0.08) for at in range(300)])
        self.check([planned_in(0.01 if at < 500 else 0.2) for at in range(1000)])
        self.check([planned_in(2 if at < 150 else 0.08) for at in range(300)])
        self.check([planned_in(0.08) if at < 150 else planned_in(2, 50 * GIB) for at in range(300)])
        self.check([planned_in(0.3 * chance.lognormvariate(0, 1)) for _ in range(1000)])

    def test_retries_must_be_too_common_for_bad_luck(self):
        def commits(retried, among):
            return [commit(1, 1 + (at < retried), 100, GIB) for at in range(among)]

        self.check(commits(5, 10), 'commit-retries')
        self.check(commits(150, 1000), 'commit-retries')
        self.check(commits(3, 20))
        self.check(commits(40, 2000))

    def test_failures(self):
        failure = {'report-type': 'failure-report', 'table-name': 't', 'kind': 'commit',
                   'reason': 'conflict', 'attempts': 5, 'duration-nanoseconds': 10**9}
        self.assertEqual(kinds(digest(lines([failure] * 5))), {'t': 'failures'})

    def test_figures_at_the_edge_of_64_bits(self):
        huge = {**SCAN, 'metrics': {name: {**metric, list(metric)[-1]: 2**63 - 1}
                                    for name, metric in SCAN['metrics'].items()}}
        self.assertEqual(digest(lines([huge] * 3))['result-bytes'], 2**63 - 1)

    def test_a_shape_has_no_literal(self):
        def eq(value):
            return {'type': 'eq', 'term': 'id', 'value': value}

        def both(kind, left, right):
            return {'type': kind, 'left': left, 'right': right}

        not_in = {'type': 'not', 'child': SCAN['filter']}
        given = lines([{**SCAN, 'filter': both('and', ids, not_in)} for ids in (
            both('or', eq(1), eq(2)), both('or', both('or', eq('secret'), eq(4)), eq(5)))])
        [shape] = digest(given)['shapes-by-planning']
        self.assertEqual((shape['shape'], shape['scans']), ('(id = ?) AND NOT (id IN (?))', 2))
        self.assertNotIn('secret', json.dumps(digest(given)) + run('--html', '-', given=given)[1])


if __name__ == '__main__':
    unittest.main()
