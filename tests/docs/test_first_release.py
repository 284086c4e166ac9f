"""What was written against the first release, unchanged, against today's headers.

Usage: test_first_release.py SOURCE_DIR OTEL_PREFIX
"""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from examples import compile_examples

RELEASE = "3b950e1"
SOURCE, OTEL = Path(sys.argv[1]).resolve(), sys.argv[2]

archive = subprocess.run(["git", "-C", SOURCE, "archive", RELEASE, "README.md", "docs",
                          "tests/core", "tests/support"], capture_output=True)
if archive.returncode != 0:
    print(f"SKIPPED: this copy's history does not have the commit {RELEASE}")
    sys.exit(77)


class FirstRelease(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        subprocess.run(["tar", "-xC", self.folder], input=archive.stdout, check=True)

    def test_its_manuals_examples_compile(self):
        pages = [self.folder / "README.md", *sorted(self.folder.glob("docs/*.md"))]
        self.assertEqual(len(pages), 15)
        for page in pages:
            with self.subTest(page.name):
                self.assertEqual(compile_examples(page, SOURCE / "include", OTEL), "")

    def test_its_core_tests_pass(self):
        topics = [self.folder / "tests/support/main.cpp",
                  *sorted(self.folder.glob("tests/core/*.cpp"))]
        subprocess.run(["c++", "-std=c++20", "-Wall", "-Wextra", "-Wconversion", "-Wshadow",
                        "-Werror", "-DDOCTEST_CONFIG_SUPER_FAST_ASSERTS",
                        "-DDOCTEST_CONFIG_USE_STD_HEADERS", f"-I{SOURCE}/include", "-Itests",
                        "-xc++", "-", "-pthread", "-o", "core"], cwd=self.folder, check=True,
                       text=True, input="".join(f'#include "{path}"\n' for path in topics))
        done = subprocess.run(self.folder / "core", text=True, capture_output=True)
        self.assertRegex(done.stdout, r"test cases: +(\d\d+) \| +\1 passed")


unittest.main(argv=sys.argv[:1])
