"""Options, exit statuses, and what goes to which stream."""

import subprocess

from harness import PROGRAM, TABLES, PlanTest, counters, recorded, run

ORDERS = TABLES / 'orders'


class CommandLine(PlanTest):
    def test_the_default_is_every_column_of_the_current_snapshot(self):
        java = recorded(ORDERS, 'scans')[0]
        self.assertEqual((java['filter'], java['select']), (True, None))
        ours = self.report(f'{ORDERS}/')
        self.assertEqual(counters(ours), counters(java['report']))
        for key in 'snapshot-id', 'filter', 'projected-field-names':
            self.assertEqual(ours[key], java['report'][key])
        self.assertEqual(ours['table-name'], 'orders')

    def test_without_json_reports_are_explained(self):
        for arguments in [], ['--commits']:
            result = run(ORDERS, '--name', 'prod.sales.orders', *arguments)
            self.assertEqual((result.returncode, result.stderr), (0, ''))
            self.assertIn('prod.sales.orders', result.stdout)
            self.assertNotIn('report-type', result.stdout)

    def test_a_name_has_any_number_of_parts(self):
        for name in 'orders', 'sales.orders', 'prod.sales.orders', 'prod.eu.sales.orders':
            self.assertEqual(self.report(ORDERS, f'--name={name}')['table-name'], name)

    def test_noop_storage_plans_and_says_that_there_is_no_report(self):
        files = self.report(ORDERS)['metrics']['result-data-files']['value']
        self.assert_refused([ORDERS, '--storage', 'noop'], f'{files} data files', 'no report',
                            status=0)
        self.assert_refused([ORDERS, '--storage', 'noop', '--commits'], 'no report', status=0)

    def test_an_unknown_snapshot_or_column(self):
        self.assert_refused([ORDERS, '--snapshot', 7], 'no snapshot with id 7')
        self.assert_refused([ORDERS, '--snapshot', 7, '--commits'], 'no snapshot with id 7')
        self.assert_refused([ORDERS, '--select', 'total,absent'], 'no column "absent"')

    def test_control_characters_do_not_reach_the_terminal(self):
        self.assert_refused([ORDERS, '--select', 'a\x1b[2J\n\x9bé\udc9b'],
                            r'"a\u001b[2J\n\u009bé')

    def test_bad_usage(self):
        self.assert_refused([], 'TABLE is missing', status=2)
        for arguments, phrase in [
            (['again'], 'more than one TABLE'),
            (['--fast'], 'no option --fast'),
            (['--filter'], '--filter: 1 required JSON missing'),
            (['--json=no'], 'json was given a disallowed flag override'),
            (['--filter', 'true', '--filter', 'false'], '--filter: At Most 1'),
            (['--threads', 0], '--threads takes'),
            (['--threads', -1], '--threads takes'),
            (['--snapshot', 2**63], '--snapshot takes'),
            (['--storage', 'plain'], '--storage takes'),
            (['--select', 'a,,b'], '--select takes'),
            (['--name', 'a..b'], '--name takes'),
            (['-p', 'key'], '-p takes KEY=VALUE'),
            (['--commits', '--select', 'total'], '--commits plans no scan'),
        ]:
            with self.subTest(arguments):
                self.assert_refused([ORDERS, *arguments], phrase, status=2)

    def test_help(self):
        result = run('--help')
        self.assertEqual((result.returncode, result.stderr), (0, ''))
        self.assertIn('usage: icemetrics-plan TABLE [', result.stdout)

    def test_a_report_that_cannot_be_written_is_a_failure(self):
        with open('/dev/full', 'w', encoding='utf-8') as full:
            result = subprocess.run([PROGRAM, ORDERS], stdout=full, stderr=subprocess.PIPE,
                                    encoding='utf-8', check=False)
        self.assertEqual(result.returncode, 1)
        self.assertIn('standard output', result.stderr)
