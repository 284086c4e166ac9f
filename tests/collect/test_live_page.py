"""The collector's page, in Chromium."""

import json
import unittest
from types import SimpleNamespace

from browser import Browser
from collector import FIXTURES, WithCollector, explain, scan


class LivePage(WithCollector):
    def show(self, collector, width):
        self.browser.open(SimpleNamespace(as_uri=lambda: collector.uri), width)
        self.assertEqual(self.browser.seen("Log.entryAdded"), [])
        self.assertEqual(self.browser.value("document.querySelectorAll('script, img').length"), 0)
        self.assertLessEqual(self.browser.value("document.documentElement.scrollWidth"), width)
        return self.browser.value("document.body.innerText")

    def test_empty_and_full_on_a_phone_and_a_desktop(self):
        self.browser = Browser()
        self.addCleanup(self.browser.close)
        empty = self.start()
        for width in (360, 1280):
            self.assertRegex(self.show(empty, width), "There is no report to judge by")
        empty.stop()

        log = FIXTURES / "lab/trino-434/first-day/server.log.gz"
        self.rows_file.write_text(explain("--rows", log))
        full = self.start()
        full.post(scan(table="<img src=x onerror=alert(1)>"))
        problems = json.loads(explain("--digest", "--json", log))["problems"]
        self.assertGreater(len(problems), 3)
        for width in (360, 1280):
            self.assertIn(problems[0]["table"], self.show(full, width))


unittest.main()
