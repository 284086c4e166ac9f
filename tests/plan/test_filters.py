"""Literals, terms and names that the recorded scans do not cover."""

import json
import sys

from harness import TABLES, PlanTest, counters, edit_metadata, where

TYPES = TABLES / 'types'


class Filters(PlanTest):
    def result(self, expression, table=TYPES):
        return counters(self.report(table, '--filter', expression))

    def files(self, *predicate):
        return self.result(where(*predicate))['result-data-files']['value']

    def test_spellings_of_one_value_give_one_plan(self):
        spellings = {
            'price': ['1.50', '1.5', '+15e-1', '1.5000', 1.5, 1.495, 1.504],
            'born': ['1969-12-01', -31],
            'alarm': ['12:00', '12:00:00.000000999', 43_200_000_000],
            'seen': ['1969-12-31T23:00', '1969-12-31t23:00:00.0', -3_600_000_000],
            'sent': ['1970-01-01T00:00Z', '1969-12-31T16:00:00-08:00', 0],
        }
        everything = self.result('true')
        for column, (first, *others) in spellings.items():
            expected = self.result(where(column, 'gt-eq', first))
            self.assertNotEqual(expected, everything)
            for other in others:
                with self.subTest(column=column, literal=other):
                    self.assertEqual(self.result(where(column, 'gt-eq', other)), expected)

    def test_bytes_are_hexadecimal_and_compare_unsigned(self):
        for column, rising in ('tag', ['000000', '7F0000', 'ffffff']), ('blob', ['', '7f', 'FFFF']):
            with self.subTest(column):
                low, middle, high = (self.files(column, 'lt', literal) for literal in rising)
                self.assertLess(low, middle)
                self.assertLess(middle, high)

    def test_a_literal_of_the_wrong_type(self):
        wrong = {
            'id': ['7', 7.5, True], 'flag': [1, 'true'], 'mass': ['1.5'], 'word': [7],
            'price': ['', '1.2.3', '1.005', '1e40', 'NaN'],
            'born': ['2023-02-29', '24-01-01', '2024-1-1', '2024-01-01T00:00'],
            'alarm': ['24:00', '1:00', '12:00.5', '12:00:00.1234567890'],
            'seen': ['2024-01-01', '2024-01-01T00:00Z'], 'sent': ['2024-01-01T00:00:00'],
            'token': ['02800000', 5], 'tag': ['00', 'zzzzzz'], 'blob': ['0'], 'site': ['x'],
        }
        for column, literals in wrong.items():
            for literal in literals:
                with self.subTest(column=column, literal=literal):
                    self.assert_refused([TYPES, '--filter', where(column, 'eq', literal)],
                                        f'literal {json.dumps(literal)} is not', f'"{column}"')

    def test_a_test_that_does_not_fit_its_column(self):
        hour_of_date = {'type': 'transform', 'transform': 'hour', 'term': 'born'}
        for expression, phrase in [
            (where('absent', 'eq', 1), 'no column "absent"'),
            (where('ID', 'eq', 1), 'no column "ID"'),
            (where('stops.x', 'eq', 1), 'inside a list or a map'),
            (where('id', 'starts-with', 1), 'prefix does not apply'),
            ('{"type":"is-nan","term":"id"}', 'NaN does not apply'),
            (where(hour_of_date, 'eq', 1), '"hour" does not apply to the date column "born"'),
            ('{"type":"lt","left":{"type":"reference","name":"id"},'
             '"right":{"type":"reference","name":"price"}}', 'a form that is not supported'),
            ('{"type":"eq"', '--filter'),
        ]:
            with self.subTest(expression):
                self.assert_refused([TYPES, '--filter', expression], phrase)

    def test_a_chain_of_a_thousand_ors(self):
        sys.setrecursionlimit(10_000)  # for Python's own JSON parser
        ids = list(range(-500, 500))
        chain = ('{"type":"or","left":' * (len(ids) - 1) + where('order_id', 'eq', ids[0])
                 + ''.join(f',"right":{where("order_id", "eq", one)}}}' for one in ids[1:]))
        orders = TABLES / 'orders'
        expected = self.result(where('order_id', 'lt', 500), orders)
        self.assertNotEqual(expected, self.result('true', orders))
        self.assertEqual(self.result(chain, orders), expected)

    def test_a_prefix_is_measured_in_code_points(self):
        # One emoji is shorter than truncate[2], though Java counts it as two and loses the rows.
        users = TABLES / 'users'
        short, longer = (self.result(where('name', 'starts-with', prefix), users)
                         for prefix in ['😀', '😀 s'])
        self.assertGreater(longer['result-data-files']['value'], 0)
        self.assertEqual(short['result-data-files'], longer['result-data-files'])

    def test_a_transform_term_is_not_tested_against_an_identity_partition(self):
        events = TABLES / 'events'
        term = {'type': 'transform', 'transform': 'truncate[2]', 'term': 'region'}
        truncated, prefixed = (self.result(condition, events)['result-data-files'] for condition in
                               [where(term, 'eq', 'us'), where('region', 'starts-with', 'us')])
        self.assertGreater(prefixed['value'], 0)
        self.assertEqual(truncated, prefixed)


class ScanCost(PlanTest):
    def test_records_are_those_of_the_snapshot_summary(self):
        for name in 'orders', 'events', 'users', 'readings':
            scan = self.report(TABLES / name)
            [commit] = self.reports(TABLES / name, '--commits', '--snapshot', scan['snapshot-id'])
            self.assertEqual(scan['metrics']['result-data-records'],
                             commit['metrics']['total-records'])

    def test_a_file_is_uncompacted_below_three_quarters_of_the_target_size(self):
        table = self.copy_of('orders')
        one_file = ['--filter', where('order_id', 'eq', 1)]
        size = self.report(table, *one_file)['metrics']['total-file-size-in-bytes']['value']
        for target, expected in (size * 4 // 3 - 4, 0), (size * 4 // 3 + 8, 1):
            edit_metadata(table, lambda document: document['properties'].update(
                {'write.target-file-size-bytes': str(target)}))
            metrics = self.report(table, *one_file)['metrics']
            self.assertEqual(metrics['uncompacted-data-files']['value'], expected)

    def test_an_empty_result_still_reports_every_cost(self):
        metrics = self.report(TABLES / 'events', '--filter', 'false')['metrics']
        for name in 'result-data-records', 'result-delete-records', 'uncompacted-data-files':
            self.assertEqual(metrics[name], {'unit': 'count', 'value': 0})
        self.assertIn('manifest-read-duration', metrics)
        self.assertIn('manifest-filter-duration', metrics)

    def test_on_one_thread_the_parts_of_planning_fit_in_the_whole(self):
        metrics = self.report(TABLES / 'events', '--threads', 1)['metrics']
        read, filtering, total = (metrics[f'{name}-duration']['total-duration'] for name in
                                  ['manifest-read', 'manifest-filter', 'total-planning'])
        self.assertGreater(min(read, filtering), 0)
        self.assertLessEqual(read + filtering, total)
