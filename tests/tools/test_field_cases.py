"""Small logs, each of a kind that is easy to miscount or to misjudge."""

import unittest

from program import LOGS, digest, members, problems, rewrite, run

COUNTS = 'tables', 'scans', 'commits', 'retries'


def case(name):
    return (LOGS / 'field' / name).read_bytes()


def summary(name, *flags):
    [table] = rewrite(case(name), '--summary', *flags)[1]
    return table


def only_problem(name):
    [found] = problems(digest(case(name)))
    return found


class Counting(unittest.TestCase):
    def test_trino_s_attempts_are_one_commit(self):
        self.assertEqual(members(digest(case('trino-one-commit.log')), *COUNTS), [1, 0, 1, 4])
        self.assertEqual(members(summary('trino-one-commit.log'), 'commits', 'retries'), [1, 4])
        self.assertEqual(len(rewrite(case('trino-one-commit.log'))[1]), 5)

    def test_transactions(self):
        self.assertEqual(
            members(summary('transactions.log.gz'), 'commits', 'added-bytes', 'findings'),
            [10, 10 * 500 << 20, {
                'commit-retried': 10
            }])

    def test_a_scan_for_statistics_is_no_read(self):
        result = digest(case('trino-one-query.log'))
        self.assertEqual(members(result, 'scans', 'other-scans', 'result-files'), [1, 1, 1000])
        self.assertEqual(members(result['problems'][0], 'query', 'line', 'engine'),
                         ['20261229_162009_00467_d9t5r', 2, 'trino'])

    def test_trino_s_quotes_are_no_part_of_a_name(self):
        for name in 'sales.orders_daily', 'sales."orders_daily"':
            self.assertEqual(
                members(summary('trino-quoted-name.log', '--table', name), 'table-name', 'scans',
                        'commits'), ['sales.orders_daily', 1, 1])
            self.assertEqual(len(rewrite(case('trino-quoted-name.log'), '--table', name)[1]), 2)

    def test_a_create_without_its_catalog(self):
        name, flags = 'create-without-catalog.log', ['--table', 'lake.mart.totals']
        self.assertEqual(members(digest(case(name), *flags), *COUNTS), [1, 1, 2, 0])
        self.assertEqual(members(summary(name), 'table-name', 'commits'), ['lake.mart.totals', 2])
        self.assertEqual(len(rewrite(case(name), '--rows', *flags)[1]), 3)

    def test_the_engine_s_and_the_catalog_s_word_of_one_operation(self):
        result = digest(case('same-report-twice.log'))
        self.assertEqual(members(result, *COUNTS), [1, 1, 1, 2])
        self.assertIn('2 reports were seen twice, and counted once', result['notices'])

    def test_commits_that_failed(self):
        result = digest(case('failed-commits.log'))
        self.assertEqual(members(result, *COUNTS, 'failures'), [1, 0, 3, 12, 3])
        self.assertEqual(members(only_problem('failed-commits.log'), 'table', 'kind', 'figures'),
                         ['lake.app.sightings', 'failures', {'failures': 3, 'retries': 12}])
        self.assertEqual(len(rewrite(case('failed-commits.log'))[1]), 3)

    def test_commits_without_scans_are_no_all_clear(self):
        [notice] = digest(case('no-scans.log'))['notices']
        self.assertRegex(notice, 'commits but no scans.*event log')
        for flags in ['--digest'], ['--html', '-']:
            output = run(*flags, given=case('no-scans.log'))[1]
            self.assertNotIn('Nothing here', output)
            self.assertIn('commits but no scans', output)

    def test_a_table_that_was_made_again(self):
        given = case('recreated-table.log').splitlines(True)
        for each in given, given[::-1], [line[24:] for line in given]:
            [table] = rewrite(b''.join(each), '--summary')[1]
            self.assertEqual(table['latest-totals']['total-data-files'], 4)
            self.assertEqual(digest(b''.join(each))['problems'], [])

    def test_a_zone_s_name(self):
        self.assertEqual(digest(case('zone-name.log'))['first-time'], '2026-03-02T11:00:00Z')

    def test_metrics_alone(self):
        status, [result], [note] = rewrite(case('bare-metrics.log'), '--digest')
        self.assertEqual(members(result, 'scans', 'planning-nanoseconds', 'result-files'),
                         [1, 720_000_000, 180])
        self.assertEqual((status, result['problems'][0]['statements']), (0, []))
        self.assertIn('its table is unknown', note)
        self.assertIn('Scan of (unknown table)', run(given=case('bare-metrics.log'))[1])


class Advice(unittest.TestCase):
    def test_statements_name_these_very_tables_and_destroy_nothing(self):
        self.assertEqual(
            {
                each['table']: each['statements']
                for each in digest(case('awkward-name.jsonl'))['problems']
            }, {
                f'prod.db.{name}':
                [f"CALL `prod`.system.rewrite_manifests(table => '`prod`.`db`.{sql}')"]
                for name, sql in [('orders--old', '`orders--old`'), (
                    'orders;', '`orders;`'), ('`orders`', '```orders```'), ('orders ', '`orders `')]
            })

    def test_dangling_deletes(self):
        with_scan = case('dangling-deletes.log')
        for given in with_scan, with_scan.splitlines()[0]:
            [found] = problems(digest(given))
            self.assertEqual(found['kind'], 'dangling-deletes')
            self.assertIn('25,000 delete files', found['summary'])
            self.assertRegex(found['statements'][0],
                             '^CALL `lake`.system.rewrite_position_delete_files')

    def test_one_deletion_vector_for_each_file_is_healthy(self):
        self.assertEqual(digest(case('deletion-vectors.log'))['problems'], [])
        self.assertNotIn('!', run(given=case('deletion-vectors.log'))[1])

    def test_planning_that_is_slow_from_deletes(self):
        [found] = [each for each in problems(digest(case('deletes-slow-planning.log')))
                   if each['kind'] == 'slow-planning']
        self.assertEqual(found['cause'], 'deletes')
        self.assertIn('matching 600,000 delete files', found['summary'])

    def test_planning_that_is_slow_from_the_number_of_files(self):
        self.assertEqual(
            members(only_problem('huge-plan.log'), 'kind', 'cause', 'engine', 'statements'),
            ['slow-planning', 'files', 'trino', []])

    def test_a_slow_consumer_is_no_fault_of_the_table(self):
        result = digest(case('slow-consumer.log'))
        self.assertEqual(result['problems'], [])
        self.assertIn('slow consumer', result['notices'][0])

    def test_many_quick_commits(self):
        self.assertEqual(members(only_problem('many-quick-commits.log.gz'), 'kind', 'summary'),
                         ['frequent-commits',
                          '300 commits of 1 small file each spent 510 s of 525 s committing'])


if __name__ == '__main__':
    unittest.main()
