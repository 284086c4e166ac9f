"""However reports were saved, they read like clean JSON Lines."""

import json
import unittest

from program import SAMPLE, compact, lines, rewrite


def each(template, spell=compact):
    return ''.join(template.replace('@', spell(report)) for report in SAMPLE)


def indented(report):
    return json.dumps(report, indent=2)


def untyped(report):
    return compact({key: value for key, value in report.items() if key != 'report-type'})


class SavedForms(unittest.TestCase):
    def check(self, forms, expected=SAMPLE):
        for name, given in forms.items():
            with self.subTest(name):
                self.assertEqual(rewrite(given), (0, expected, []))

    def test_layouts(self):
        self.check({
            'no last newline': lines(SAMPLE).rstrip(),
            'blank lines': each('\n \t\n@\n'),
            'back to back': each('@'),
            'commas': each('@,\n'),
            'record separators': each('\x1e@\n'),
            'comments': each('# first\n// second\n@\n'),
            'Markdown': each('```json\n@\n```\n'),
            'sorted keys': each('@\n', lambda report: compact(report, sort_keys=True)),
            'indented': each('@\n', indented),
            'tabs': each('@\n', lambda report: json.dumps(report, indent='\t')),
            'one member a line': each('@\n', lambda report: json.dumps(report, indent=0)),
            'braces on their own lines': each('@\n', lambda r: indented(r).replace(': {', ':\n{')),
            'array': compact(SAMPLE),
            'indented array': indented(SAMPLE),
            'array as Jackson prints it': '[ ' + ', '.join(map(indented, SAMPLE)) + ' ]',
            'an array a line': each('[@]\n'),
            'wrapped': each('{"at":1,"report":@}\n'),
            'wrapped array': indented({'reports': SAMPLE}),
            'wrapped, one a line': '{"reports":[\n' + ',\n'.join(map(compact, SAMPLE)) + '\n]}',
            'wrapped on one line': compact({'a': [{'b': report} for report in SAMPLE], 'z': 1}),
            'wrapped, sorted': each('{"body":@,"z":1}\n', lambda r: compact(r, sort_keys=True)),
            'wrapped, indented, sorted': json.dumps({'a': SAMPLE}, indent=1, sort_keys=True),
            'wrapped with its own keys': each('{"report-type":"scan-report","report":@}\n'),
            'without a type': each('@\n', untyped),
            'wrapped without a type': each('{"table-name":"t","report":@}\n', untyped),
            'strings': each('@\n', lambda report: json.dumps(compact(report))),
            'an array of strings': json.dumps({'all': list(map(indented, SAMPLE))}),
            'a title and a footer': f'Reports of today\n{lines(SAMPLE)}3 rows\n',
        })

    def test_logs(self):
        self.check({
            'prefix': each('[2026-01-05 10:00:00.123] [info] report: @\n'),
            'no level or time': each('starting\nreport: @\n'),
            'suffix': each('INFO @ (took 3 ms)\n'),
            'colour': each('\x1b[32minfo\x1b[0m @\n'),
            'other JSON': each('INFO {"user":1} {thread=2} @\nINFO {"open":\n{"other":[]}\n'),
            'open quote': each('INFO said {"hi @\n'),
            'stack trace': each('ERROR failed\n\tat Main.run(Main.java:1)\n@\n'),
            'indented': each('10:00:00 received @\n', indented),
            'not UTF-8 outside reports': b''.join(
                b'caf\xe9 ' + line for line in lines(SAMPLE).encode().splitlines(True)),
        })

    def test_encodings_and_line_ends_across_buffers(self):
        many = SAMPLE * 40
        text = ''.join(json.dumps(report, indent=1, ensure_ascii=False) + '\n' for report in many)
        self.check({repr((code, mark, end)): (mark + text.replace('\n', end)).encode(code)
                    for code in ['utf-8', 'utf-16-le', 'utf-16-be', 'utf-32-le', 'utf-32-be']
                    for mark, end in [('', '\n'), ('\ufeff', '\r\n'), ('', '\r')]}, many)

    def test_a_surrogate_pair_across_buffers(self):
        report = {**SAMPLE[1], 'table-name': '😀' * 40000}
        self.check({repr(pad): (pad + compact(report)).encode('utf-16') for pad in ['', ' ']},
                   [report])

    def test_files_that_were_joined(self):
        self.check({'marks': each('\ufeff@\r\n')})


if __name__ == '__main__':
    unittest.main()
