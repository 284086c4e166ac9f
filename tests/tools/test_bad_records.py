"""A bad record is named by its line, and costs no other record."""

import json
import unittest

from program import COMMIT, SCAN, compact, lines, rewrite

GOOD = compact(COMMIT)
SMALL = {**SCAN, 'projected-field-ids': [1, 2], 'projected-field-names': ['a'], 'metadata': {},
         'metrics': {'dvs': {'unit': 'count', 'value': 1}}}


class BadRecords(unittest.TestCase):
    def check(self, given, good, *bad_lines):
        status, reports, messages = rewrite(given)
        self.assertEqual((status, reports), (1, [COMMIT] * good))
        self.assertEqual([int(message.split(':')[0]) for message in messages], list(bad_lines),
                         messages)
        return messages

    def test_the_message_has_the_line_the_field_and_the_cause(self):
        for end in '\n', '\r\n', '\r':
            given = end.join([GOOD, '', compact({**SCAN, 'schema-id': '1'}), GOOD])
            self.assertEqual(self.check(given, 2, 3),
                             ['3: schema-id: must be an integer, not a string'])

    def test_a_line_cut_at_any_point(self):
        for text in compact(SMALL), compact(SMALL, sort_keys=True):
            cuts = range(1, len(text))
            given = ''.join(f'{text[:cut]}\n{GOOD}\n' for cut in cuts)
            self.check(given, len(cuts), *range(1, 2 * len(cuts), 2))

    def test_a_log_line_cut_at_any_point_after_its_first_letter(self):
        text = compact(SMALL)
        cuts = range(3, len(text))
        given = ''.join(f'INFO {text[:cut]}\nINFO {GOOD}\n' for cut in cuts)
        self.check(given, len(cuts), *range(1, 2 * len(cuts), 2))

    def test_an_indented_document_cut_at_any_point(self):
        text, good = (json.dumps(report, indent=2) for report in (SMALL, COMMIT))
        given, starts = '', []
        for cut in range(1, len(text)):
            starts.append(given.count('\n') + 1)
            given += f'{text[:cut]}\n{good}\n'
        self.check(given, len(starts), *starts)

    def test_a_cut_line_with_the_next_joined_to_it(self):
        for cut in 30, 31, 40, 200:
            self.check(f'{GOOD[:cut]}{GOOD}\n{GOOD}\n', 2, 1)

    def test_a_line_without_its_beginning(self):
        self.check(f'{GOOD[-150:]}\n{GOOD}\n', 1, 1)
        self.check(f'{GOOD[-150:]}{GOOD}\n', 1, 1)

    def test_a_damaged_document_is_named_once(self):
        text, good = (json.dumps(report, indent=2) for report in (SMALL, COMMIT))
        for old, new in [('"id",', '"id,'), ('"id",', '"id"'), ('"filter": {', '"filter": '),
                         ('"filter": {', '"filter": {{')]:
            self.assertIn('of the record', self.check(f'{text.replace(old, new)}\n{good}', 1, 1)[0])

    def test_what_is_no_report_in_a_file_of_reports(self):
        for bad in 'not json', '7', 'null', '{}', '{"a":1}', '\0\0\0':
            self.check(f'{GOOD}\n{bad}\n{GOOD}\n', 2, 2)

    def test_a_bad_report_is_named_wherever_it_stands(self):
        untyped = {key: value for key, value in SCAN.items() if key != 'report-type'}
        for bad in {**SCAN, 'schema-id': '1'}, {**untyped, 'schema-id': '1'}:
            for line in (compact(bad), compact({'at': 1, 'body': bad}, sort_keys=True),
                         compact({'msg': compact(bad)}), f'level=INFO msg={compact(compact(bad))}'):
                self.assertEqual(self.check(f'INFO {GOOD}\n{line}\n{GOOD}\n', 2, 2),
                                 ['2: schema-id: must be an integer, not a string'])

    def test_a_report_in_quotes_that_are_not_json(self):
        for line in repr(SCAN), f'INFO {SCAN!r}', compact({'msg': GOOD})[:200]:
            self.check(f'INFO {GOOD}\n{line}\n{GOOD}\n', 2, 2)

    def test_a_report_within_a_bad_report_s_metadata_is_none(self):
        self.check(compact({**SCAN, 'schema-id': '1', 'metadata': {'a': GOOD}}) + f'\n{GOOD}', 1, 1)

    def test_arrays(self):
        self.check(f'[\n{GOOD},\nnull,\n{GOOD}\n]', 2, 3)
        self.check(f'[{GOOD},7,{GOOD}]', 2, 1)
        self.check(f'[{GOOD},{{}},{GOOD}]', 2, 1)
        self.check(f'[\n{GOOD},\n{GOOD[:-30]}\n{GOOD}\n]', 2, 3)
        self.assertEqual(self.check(f'[\n{GOOD},\n', 1, 1), ['1: the array is never closed'])

    def test_text_in_another_encoding_is_refused_and_not_guessed(self):
        latin = lines([{**COMMIT, 'table-name': 'café'}, COMMIT]).encode('latin-1')
        self.assertIn('not UTF-8', self.check(latin, 1, 1)[0])
        lone = lines([{**COMMIT, 'table-name': '\ud800'}, COMMIT]).encode('utf-16', 'surrogatepass')
        self.check(lone, 1, 1)


if __name__ == '__main__':
    unittest.main()
