"""The collector follows logs, and counts each line once."""

import gzip
import json
import os
import shutil
import unittest
from itertools import count

from collector import FIXTURES, WithCollector, eventually, explain, scan


class Following(WithCollector):
    def setUp(self):
        super().setUp()
        self.log, self.rotated = self.folder / "app.log", self.folder / "app.log.1"
        self.numbers = count()
        self.written = 0

    def line(self):
        self.written += 1
        report = scan(next(self.numbers), filter={"type": "eq", "term": "a", "value": "secret"})
        return f"2026-12-25 09:00:00 INFO other\n2026-12-25 09:00:00 INFO {json.dumps(report)}\n"

    def write(self, lines, to=None):
        with open(to or self.log, "a") as file:
            file.write("".join(self.line() for _ in range(lines)))

    def assert_all_once(self, collector):
        eventually(lambda: self.rows_file.read_bytes().count(b"\n") >= self.written)
        self.assertEqual(collector.stop(), 0)
        self.assertEqual(
            sorted(
                row["report"]["metrics"]["total-planning-duration"]["total-duration"]
                for row in self.rows()
            ),
            list(range(1000, 1000 + self.written)),
        )
        self.assertNotIn("secret", self.rows_file.read_text())
        self.assertNotIn("app.log:", collector.said().replace("app.log: waiting", ""))

    def test_a_log_that_appears_and_a_line_that_is_written_in_halves(self):
        collector = self.start(self.log)
        line = self.line()
        self.log.write_text(self.line() + line[:-60])
        eventually(lambda: collector.scans() == 1)
        with self.log.open("a") as file:
            file.write(line[-60:])
        self.assert_all_once(collector)

    def test_files_that_were_saved_in_other_ways(self):
        ways = {
            "utf-16": lambda text: text.encode("utf-16"),
            "big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
            "compressed": lambda text: gzip.compress(text.encode()),
            "cr": lambda text: text.replace("\n", "\r").encode(),
            "sparse": lambda text: b"\0" * 5000 + b"\n" + text.encode(),
            "app.log": lambda text: text.encode()[:-1],
        }
        for name, saved in ways.items():
            (self.folder / name).write_bytes(saved(self.line() + self.line()))
            os.utime(self.folder / name, (0, 0))
        collector = self.start(self.folder)
        eventually(lambda: collector.scans() == self.written)
        with self.log.open("a") as file:
            file.write(" and more of that line\n" + self.line())
        self.assert_all_once(collector)
        self.assert_all_once(self.start(self.folder))

    def test_a_renamed_log_is_read_to_its_end(self):
        for followed in (self.log, self.folder):
            self.write(2)
            collector = self.start(followed)
            eventually(lambda: len(self.rows()) == self.written)
            self.write(2)
            self.log.rename(self.rotated)
            self.write(3)
            eventually(lambda: len(self.rows()) == self.written)
            self.write(1, self.rotated)
            self.assert_all_once(collector)

    def test_a_log_that_is_copied_and_emptied_and_grows_past_its_old_size(self):
        self.write(2)
        collector = self.start(self.log)
        eventually(lambda: collector.scans() == 2)
        shutil.copy(self.log, self.rotated)
        self.write(1, self.rotated)  # as if it had come just before the copy
        self.log.write_text("".join(self.line() for _ in range(5)))
        self.assert_all_once(collector)

    def test_a_link_that_moves_on(self):
        self.write(2, self.folder / "monday")
        self.log.symlink_to("monday")
        collector = self.start(self.log)
        eventually(lambda: collector.scans() == 2)
        self.write(2, self.folder / "tuesday")
        self.log.unlink()
        self.log.symlink_to("tuesday")
        self.assert_all_once(collector)

    def test_a_restart_finds_what_was_written_and_rotated_meanwhile(self):
        self.write(3)
        collector = self.start(self.log)
        eventually(lambda: collector.scans() == 3)
        collector.kill()
        self.write(2)
        (self.folder / "app.log.1.gz").write_bytes(gzip.compress(self.log.read_bytes()))
        self.log.unlink()
        self.write(4)
        collector = self.start(self.log)
        eventually(lambda: collector.scans() == 6)
        self.assertIn("9 scans", collector.page())
        self.assert_all_once(collector)

    def test_a_bad_record_is_named_and_counted(self):
        self.log.write_text(
            "12:00 INFO Received metrics report: ScanReport{tableName=t, snapshotId=x}\n"
            + self.line()
        )
        collector = self.start(self.log)
        eventually(lambda: collector.scans() == 1)
        self.assertEqual(collector.total("icemetrics_collect_log_errors_total"), 1)
        self.assertIn("app.log:1: ", collector.said())

    def test_real_logs_in_pieces_and_across_restarts_give_their_own_digest(self):
        def digest_of(path):
            return json.loads(explain("--digest", "--json", path))

        logs = sorted(FIXTURES.glob("lab/*/first-day/*.log.gz"))
        self.assertEqual(len(logs), 3)
        for packed in logs:
            text = gzip.decompress(packed.read_bytes())
            self.rows_file.unlink(missing_ok=True)
            for thirds in (1, 2, 3):
                self.log.write_bytes(text[: len(text) * thirds // 3])
                self.assertEqual(self.start(self.log).stop(), 0)
            self.assertEqual(digest_of(self.rows_file), digest_of(self.log), packed)


unittest.main()
