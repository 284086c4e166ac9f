"""The reporters that properties add."""

import json
import socket

from harness import TABLES, PlanTest, run

EVENTS = TABLES / 'events'


class Reporters(PlanTest):
    def rest_options(self):
        """For a catalog that is down: its port is taken, but nothing listens."""
        reserved = self.enterContext(socket.socket())
        reserved.bind(('127.0.0.1', 0))
        return ['-p', f'uri=http://127.0.0.1:{reserved.getsockname()[1]}',
                '-p', 'rest-metrics-reporting-enabled=true', '-p', 'token=hunter2']

    def test_logging_goes_to_standard_error(self):
        result = run(EVENTS, '--json', '-p', 'metrics-reporter-impl=logging')
        [line] = result.stderr.splitlines()
        self.assertEqual(json.loads(line[line.index('{'):]), json.loads(result.stdout))

    def test_a_wrong_property_is_bad_input(self):
        self.assert_refused([EVENTS, '-p', 'metrics-reporter-impl=log'], 'logging, nop, rest')
        self.assert_refused([EVENTS, '-p', 'metrics-reporter-impl=rest'], 'uri: ')

    def test_an_unreachable_catalog_is_a_short_warning(self):
        result = run(EVENTS, '--commits', '--json', '--name', 'prod.db.t', *self.rest_options())
        self.assertEqual((result.returncode, len(result.stdout.splitlines())), (0, 18))
        first, summary = result.stderr.splitlines()
        self.assertIn('warning: rest reporter: 1 report not delivered', first)
        self.assertIn('17 more reports not delivered', summary)
        self.assertNotIn('hunter2', result.stderr)

    def test_a_table_without_a_namespace_is_a_warning(self):
        result = run(EVENTS, *self.rest_options())
        self.assertEqual(result.returncode, 0)
        self.assertIn('"events" has no namespace', result.stderr)
