"""Java's toString() of a report reads as its JSON does."""

import json
import random
import re
import unittest

from program import COMMIT, PAIRS, compact, rewrite

AMBIGUOUS = {'col-comma': 'projectedFieldNames', 'col-and': 'projectedFieldNames',
             'all-columns': 'projectedFieldNames', 'option-looks-like-two': 'metadata',
             'options': 'metadata', 'odd-table-commit-1': 'metadata',
             'odd-table-scan-1': 'metadata', 'built-unmasked': 'filter'}
KEYS = {'projectedFieldNames': 'projected-field-names'}
SCAN_TEXT, SCAN = PAIRS['eq-string']
COMMIT_TEXT = PAIRS['retry-4'][0]
PREFIX = '26/03/09 10:00:00 INFO LoggingMetricsReporter: Received metrics report: '
CLEAR = [pair for name, pair in PAIRS.items() if name not in AMBIGUOUS]


def indented(text):
    """As in Iceberg's manual."""
    text = re.sub(r'^(\w+Report\{)|(MetricsResult\{|metadata=\{(?!\}))', r'\1\2\n    ', text)
    return re.sub(r', (?=(snapshotId=\d+, |filter|schemaId|projected|sequenceNumber|operation|'
                  r'\w+Metrics=|metadata|\w+=(\w+Result|null)|engine-|app-id))', ', \n    ', text)


def with_filter(text):
    return SCAN_TEXT.replace('ref(name="region") == "(hash-363397e6)"', text)


class Pairs(unittest.TestCase):
    maxDiff = None

    def test_each_clear_pair_in_each_setting(self):
        settings = {
            'bare': lambda text: text,
            'prefix': lambda text: PREFIX + text,
            'suffix': lambda text: f'\x1b[32m{text}\x1b[0m (3 ms) {{a={{b=1}}}}',
            'stray quote': lambda text: f'INFO 5" disk: {text}',
            'indented': lambda text: f'{PREFIX}\n{indented(text)}',
            'pasted': lambda text: indented(text).replace(' ', '\xa0') + ' and more',
            'Docker': lambda text: '\n'.join(
                compact({'log': line + '\n', 'stream': 'stderr'})
                for line in (PREFIX + text).split('\n')),
            'structured': lambda text: json.dumps({'msg': PREFIX + text, 'mdc': {'a': {}}}),
            'structured, indented': lambda text: json.dumps({'msg': indented(text)}),
            'structured in Docker': lambda text: compact({'log': compact({'msg': text}) + '\n'}),
            'twice a string': lambda text: json.dumps({'line': json.dumps({'msg': text})}),
            'logfmt': lambda text: f'level=info msg={json.dumps(text)} caller=a',
            'Kubernetes': lambda text: '\n'.join(
                f'2026-03-09T10:00:00.1Z stdout F {line}' for line in text.split('\n')),
        }
        for name, setting in settings.items():
            with self.subTest(name):
                status, reports, messages = rewrite(
                    ''.join(setting(text) + '\n' for text, _ in CLEAR))
                self.assertEqual((status, messages), (0, []))
                self.assertEqual(reports, [report for _, report in CLEAR])

    def test_a_column_of_a_spreadsheet(self):
        pairs = [pair for pair in CLEAR if '\n' not in pair[0]]
        given = ''.join('7,"{}",x\n'.format(text.replace('"', '""')) for text, _ in pairs)
        self.assertEqual(rewrite(given), (0, [report for _, report in pairs], []))

    def test_many_on_one_line(self):
        self.assertEqual(rewrite('[' + ', '.join(text for text, _ in CLEAR) + ']'),
                         (0, [report for _, report in CLEAR], []))

    def test_an_ambiguous_pair_differs_only_where_its_note_says(self):
        for name, member in AMBIGUOUS.items():
            with self.subTest(name):
                text, expected = PAIRS[name]
                status, [report], [note] = rewrite(text)
                self.assertEqual(status, 0)
                self.assertTrue(note.startswith(f'1: note: {member}: '), note)
                key = KEYS.get(member, member)
                self.assertEqual({**report, key: None}, {**expected, key: None})

    def test_the_filter_shows_how_a_split_name_is_joined(self):
        for name in 'col-comma', 'col-and':
            self.assertEqual(rewrite(PAIRS[name][0])[1], [PAIRS[name][1]])

    def test_a_note_is_not_repeated_without_end(self):
        messages = rewrite((PAIRS['options'][0] + '\n') * 25)[2]
        self.assertEqual(len(messages), 11)
        self.assertIn('and for 15 more', messages[-1])


class OtherReleases(unittest.TestCase):
    def test_today_s_metrics_and_one_of_tomorrow(self):
        names = {'addedDVs': 'added-dvs', 'removedDVs': 'removed-dvs',
                 'manifestsCreated': 'manifests-created', 'manifestsKept': 'manifests-kept',
                 'manifestsReplaced': 'manifests-replaced', 'someNewThing': 'some-new-thing',
                 'manifestEntriesProcessed': 'manifest-entries-processed'}
        more = ''.join(f'{name}=CounterResult{{unit=COUNT, value={len(name)}}}, ' for name in names)
        _, [commit, scan], _ = rewrite(
            COMMIT_TEXT.replace('attempts=', more + 'attempts=') + '\n' + SCAN_TEXT.replace(
                'resultDataFiles=', 'dvs=CounterResult{unit=COUNT, value=3}, resultDataFiles='))
        for name, wire in names.items():
            self.assertEqual(commit['metrics'][wire], {'unit': 'count', 'value': len(name)})
        self.assertEqual(scan['metrics']['dvs']['value'], 3)

    def test_a_release_without_metadata(self):
        _, [report], _ = rewrite(SCAN_TEXT.split(', metadata=')[0] + '}')
        self.assertEqual((report['metrics'], report.get('metadata')), (SCAN['metrics'], None))

    def test_a_timer_in_another_unit(self):
        _, [report], _ = rewrite(SCAN_TEXT.replace('NANOSECONDS', 'MILLISECONDS'))
        nanoseconds = SCAN['metrics']['total-planning-duration']['total-duration']
        self.assertEqual(report['metrics']['total-planning-duration'], {
            'count': 1, 'time-unit': 'milliseconds', 'total-duration': nanoseconds // 10**6})

    def test_literals_and_terms(self):
        for text, term, value, notes in [
            ('ref(name="a") == X\'0102\'', 'a', '0102', 0),
            ('ref(name="a") == -7', 'a', -7, 0),
            ('ref(name="a") == true', 'a', True, 0),
            ('ref(name="a") == "x" and "y")"', 'a', 'x" and "y")', 0),
            ('ref(name="a") == "", schemaId=1"', 'a', '", schemaId=1', 0),
            ('truncate[2](ref(name="a")) == "b"',
             {'type': 'transform', 'transform': 'truncate[2]', 'term': 'a'}, 'b', 0),
            ('extract(ref(name="v"), path=$.a.b, type=decimal(9, 2)) == 1', 'v.a.b', 1, 1),
            ('st_within(g)', '(unread filter)', 'st_within(g)', 1),
        ]:
            with self.subTest(text):
                status, [report], messages = rewrite(with_filter(text))
                self.assertEqual((status, len(messages)), (0, notes))
                self.assertEqual(report, {
                    **SCAN, 'filter': {'type': 'eq', 'term': term, 'value': value}})

    def test_a_chain_as_deep_as_the_limit(self):
        leaf = 'is_null(ref(name="a"))'
        status, [table], _ = rewrite(with_filter('(' * 9000 + leaf + f' or {leaf})' * 9000),
                                     '--summary')
        self.assertEqual(status, 0)
        self.assertTrue(table['slowest'][0]['filter'].startswith('a IS NULL OR a IS NULL OR'))


class BadText(unittest.TestCase):
    def check(self, pieces, good, expected):
        """Each piece is followed by a good report, and is named once by its first line."""
        given, starts = '', []
        for piece in pieces:
            starts.append(given.count('\n') + 1)
            given += f'{piece}{good}\n'
        status, reports, messages = rewrite(given)
        self.assertEqual([int(message.split(':')[0]) for message in messages], starts)
        self.assertEqual((status, reports), (1, [expected] * len(starts)))
        return messages

    def test_cut_at_any_point(self):
        for text in SCAN_TEXT, COMMIT_TEXT:
            cuts = [PREFIX + text[:cut] for cut in range(text.index('{') + 1, len(text), 3)]
            self.check([cut + '\n' for cut in cuts], PREFIX + SCAN_TEXT, SCAN)
            self.check([cut + '\n' for cut in cuts], compact(COMMIT), COMMIT)
            self.check(cuts[4:], SCAN_TEXT, SCAN)
            self.check([PREFIX + text[:9] + '\n'], SCAN_TEXT, SCAN)

    def test_indented_and_cut_at_any_point(self):
        text = indented(SCAN_TEXT)
        self.check([text[:cut] + '\n' for cut in range(11, len(text), 3)], text, SCAN)

    def test_without_its_beginning(self):
        self.check([SCAN_TEXT[cut:] + '\n' for cut in range(1, len(SCAN_TEXT) - 160, 7)],
                   SCAN_TEXT, SCAN)

    def test_the_message_names_the_member(self):
        changes = [('value=70', 'value=x', 'resultDataFiles: expected an integer of 64 bits'),
                   ('unit=BYTES', 'unit=BITS', 'totalFileSizeInBytes: expected a known unit'),
                   ('=PT', '=PT9999999H', 'totalPlanningDuration: does not fit in 64 bits of '
                                          'nanoseconds'),
                   ('schemaId=0', 'schemaId=4294967296',
                    'schemaId: expected an integer of 32 bits')]
        messages = self.check([SCAN_TEXT.replace(old, new) + '\n' for old, new, _ in changes],
                              SCAN_TEXT, SCAN)
        self.assertEqual([message.split(': ', 1)[1] for message in messages],
                         [cause for _, _, cause in changes])

    def test_another_encoding_is_refused_and_not_guessed(self):
        self.assertEqual(rewrite(SCAN_TEXT.replace('orders', 'café').encode('latin-1')),
                         (1, [], ['1: the text is not UTF-8']))

    def test_damage_costs_no_other_report(self):
        chance = random.Random(1)
        texts = [text for text, _ in PAIRS.values()]
        marker = PREFIX + SCAN_TEXT.replace('prod.sales.orders', 'marker')
        given = ''
        for _ in range(2000):
            text = chance.choice(texts)
            for _ in range(chance.randint(1, 3)):
                at = chance.randrange(len(text))
                text = (text[:at] + chance.choice(['', *'{}[]()",=\\\n ', 'ScanReport{', '}}'])
                        + text[at + chance.choice([0, 1, 9]):])
            given += f'{PREFIX}{text}\n{marker}\n'
        status, reports, _ = rewrite(given)
        self.assertEqual((status, reports.count({**SCAN, 'table-name': 'marker'})), (1, 2000))


if __name__ == '__main__':
    unittest.main()
