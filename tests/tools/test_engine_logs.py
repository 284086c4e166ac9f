"""The logs of engines, catalogs and containers, and the times in them."""

import json
import unittest

from program import COMMIT, LOGS, PAIRS, SCAN, compact, digest, rewrite, run

JAVA_SCAN, JAVA_COMMIT = PAIRS['eq-string'][1], PAIRS['retry-4'][1]


def sample(name):
    return (LOGS / name).read_text(encoding='utf-8')


def origins(given):
    return sorted(row['line'] for row in rewrite(given, '--rows')[1])


class Samples(unittest.TestCase):
    def test_java_s_reports(self):
        for name, expected in {
            'flink.log': [JAVA_COMMIT], 'polaris.log': [JAVA_SCAN], 'docker-java.log': [JAVA_SCAN],
            'spark-structured.log': [JAVA_SCAN], 'cri-partial.log': [JAVA_SCAN],
        }.items():
            with self.subTest(name):
                self.assertEqual(rewrite(sample(name)), (0, expected, []))
                self.assertEqual(digest(sample(name))['first-time'], '2026-12-25T09:28:29Z')

    def test_go_s_json(self):
        scan, commit = (json.loads(line)['report'] for line in sample('go-json.log').splitlines())
        expected = [{'report-type': 'scan-report', **scan},
                    {'report-type': 'commit-report', **commit}]
        self.assertEqual(rewrite(sample('go-json.log')), (0, expected, []))
        given = sample('wrapped-go-wire.jsonl')
        self.assertEqual(rewrite(given), (0, [json.loads(given)['body']], []))

    def test_go_s_text_gets_advice(self):
        for given in sample('go-text.log'), json.dumps({'message': sample('go-text.log')}):
            status, reports, messages = rewrite(given)
            self.assertEqual((status, reports, len(messages)), (1, [], 2))
            self.assertIn('without its numbers; use the JSON handler', messages[0])

    def test_go_s_deletes_are_not_taken_for_files(self):
        output = run(given=sample('per-task-deletes.json'))[1]
        self.assertNotIn('equality', output)
        self.assertIn('100 delete file reads', output)
        self.assertIn('6 files (6 equality)', run(given=sample('polaris.log'))[1])

    def test_a_capture_of_http(self):
        status, [report], messages = rewrite(sample('capture.txt'))
        self.assertEqual((status, report['table-name'], messages), (0, 'lake.shop.carts', []))

    def test_all_of_them_in_one_file(self):
        names = [path.name for path in sorted(LOGS.glob('*.log')) if path.name != 'go-text.log']
        names += ['capture.txt', 'wrapped-go-wire.jsonl']
        self.assertEqual(rewrite(''.join(map(sample, names))),
                         (0, [report for name in names for report in rewrite(sample(name))[1]], []))

    def test_what_only_mentions_reports_is_no_error(self):
        noise = '''INFO sending ScanReport for t
INFO a ScanReport{...} has metrics
\tat org.apache.iceberg.metrics.ScanReport.builder(ScanReport.java:1)
{"level":"INFO","table-name":"t","snapshot-id":1,"msg":"loaded {\\"table-name\\":\\"t\\"}"}
{"level":"INFO","metrics":{"heap":1}}
INFO {"snapshot-id":1,"sequence-number":2,"summary":{"iceberg-version":"1"}}
INFO property "table-name" is {unset}
'''
        self.assertEqual(rewrite(noise + compact(COMMIT) + '\n' + noise), (0, [COMMIT], []))


class Containers(unittest.TestCase):
    def test_kubernetes_pieces_of_two_streams(self):
        first, second = compact(SCAN), PAIRS['eq-string'][0]
        given = ''.join('2026-03-09T10:00:00.5+01:00 {} {} {}\n'.format(*line) for line in [
            ('stdout', 'F', ''), ('stdout', 'P', first[:50]), ('stderr', 'P', second[:9]),
            ('stdout', 'P', first[50:700]), ('stderr', 'F', second[9:]),
            ('stdout', 'F', first[700:]), ('stdout', 'P', second)])
        self.assertEqual(rewrite(given), (0, [JAVA_SCAN, SCAN, JAVA_SCAN], []))
        self.assertEqual(origins(given), [2, 3, 7])
        self.assertEqual(digest(given)['first-time'], '2026-03-09T09:00:00Z')

    def test_docker_s_pieces(self):
        report = {**SCAN, 'metadata': {'pad': 'x' * 40_000}}
        text = compact(report) + '\n'
        for size in 16_384, 500:
            given = ''.join(compact({'log': text[at:at + size], 'stream': 'stdout'}) + '\n'
                            for at in range(0, len(text), size))
            self.assertEqual(rewrite(given * 2), (0, [report] * 2, []))
            self.assertEqual(origins(given + compact(SCAN)),
                             [1, len(given.splitlines()) + 1])

    def test_a_collector_that_leaves_the_line_breaks_off(self):
        for more in {}, {'kubernetes': {'pod': 'a'}}:
            given = (compact({'log': PAIRS['eq-string'][0], **more}) + '\n') * 2
            self.assertEqual(origins(given), [1, 2])

    def test_a_bad_record_is_named_by_its_line_in_the_file(self):
        given = sample('cri-partial.log') * 2 + sample('cri-partial.log').splitlines(True)[0]
        status, reports, [message] = rewrite(given)
        self.assertEqual((status, len(reports), message.split(':')[0]), (1, 2, '5'))


class Times(unittest.TestCase):
    def test_the_forms_of_a_prefix(self):
        for template in ['26/03/09 10:00:07 INFO @', '2026/03/09 10:00:07 INFO @',
                         '[2026-03-09 10:00:07.123] [info] @', 'host-1 2026-03-09 10:00:07,123 @',
                         '2026-03-09T03:00:07.120-0700\tDEBUG\t@', '2026-03-09 11:00:07 +01:00 @',
                         '2026-03-09 10:00:07 - 1234 @', '2026-03-09 10:00:07 INFO report:\n@',
                         'time=2026-03-09T10:00:07.310Z level=INFO @',
                         '{"report":@,"time":"2026-03-09T10:00:07Z"}',
                         '{"ts":1773050407.25,"report":@}', '{"timeMillis": 1773050407250,"r":@}']:
            with self.subTest(template):
                self.assertEqual(digest(template.replace('@', compact(COMMIT)))['first-time'],
                                 '2026-03-09T10:00:07Z')

    def first_time(self, prefix, *flags):
        return digest(f'{prefix} INFO {compact(COMMIT)}', *flags)['first-time'][11:16]

    def test_the_names_of_zones(self):
        for zone, time in [('CEST', '10:00'), ('PDT', '19:00'), ('UTC', '12:00'),
                           ('GMT+03:00', '09:00'), ('Asia/Kolkata', '06:30'),
                           ('[America/New_York]', '16:00')]:
            for flags in [], ['--zone', 'Asia/Tokyo']:
                self.assertEqual(self.first_time(f'2026-07-01 12:00:00,000 {zone}', *flags), time)

    def test_the_zone_of_times_that_name_none(self):
        for day, zone, time in [('01/15', 'Europe/Berlin', '11:00'),
                                ('07/15', 'Europe/Berlin', '10:00'), ('07/15', '-03:30', '15:30'),
                                ('07/15', 'UTC', '12:00')]:
            self.assertEqual(self.first_time(f'26/{day} 12:00:00', '--zone', zone), time)
        self.assertEqual(run('--zone', 'Europe/Atlantis')[0], 2)

    def test_a_zone_that_several_countries_use_is_not_guessed(self):
        prefix = '2026-01-15 12:00:00 CST'
        self.assertIn('say which with --zone', run(given=f'{prefix} {compact(COMMIT)}')[2][0])
        self.assertEqual([self.first_time(prefix, '--zone', zone)
                          for zone in ('Asia/Shanghai', 'America/Chicago')], ['04:00', '18:00'])

    def test_no_time_is_made_up(self):
        dated = compact({**COMMIT, 'metadata': {'at': '2026-03-09T10:00:07Z'}})
        for given in (dated, f'10:00:07 INFO {dated}', f'2026-03-09 10:00:07 INFO other\n{dated}',
                      f'2026-13-09 10:00:07 {dated}', f'{{"all":[{dated},{dated}]}}'):
            self.assertIsNone(digest(given)['first-time'], given[:40])


if __name__ == '__main__':
    unittest.main()
