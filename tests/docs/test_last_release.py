"""The last release's manual, unchanged, against today's library.

Usage: test_last_release.py SOURCE_DIR OTEL_PREFIX SHARED_LIBRARY
"""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from examples import blocks, compile_examples, run_program

RELEASE = "fecd928"
SOURCE, OTEL, SHARED = Path(sys.argv[1]).resolve(), sys.argv[2], Path(sys.argv[3]).resolve()

archive = subprocess.run(
    [
        "git",
        "-C",
        SOURCE,
        "archive",
        RELEASE,
        "README.md",
        "docs",
        "include/icemetrics/icemetrics.h",
    ],
    capture_output=True,
)
if archive.returncode != 0:
    print(f"SKIPPED: this copy's history does not have the commit {RELEASE}")
    sys.exit(77)

# Whatever lies behind the structs of that release must be neither read nor written.
FENCED = r"""
#include <icemetrics/icemetrics.h>
int main(void) {
    struct { icemetrics_options options; icemetrics_error error; char after[64]; } fenced;
    const icemetrics_pair rest = {{"metrics-reporter-impl", 21}, {"rest", 4}};
    const icemetrics_options options = {sizeof options, &rest, 1};
    memset(&fenced, 1, sizeof fenced);
    fenced.options = options;
    return icemetrics_context_open(&fenced.options, &fenced.error) || fenced.after[0] != 1 ||
           strncmp(fenced.error.message, "uri: ", 5) != 0;
}"""


class LastRelease(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        subprocess.run(["tar", "-xC", self.folder], input=archive.stdout, check=True)
        os.environ["LD_LIBRARY_PATH"] = str(SHARED.parent)

    def test_its_cxx_compiles_and_its_readme_runs(self):
        pages = [self.folder / "README.md", *sorted(self.folder.glob("docs/*.md"))]
        self.assertEqual(len(pages), 20)
        for page in pages:
            with self.subTest(page.name):
                self.assertEqual(compile_examples(page, SOURCE / "include", OTEL), "")
        printed = run_program(
            blocks(pages[0], "cpp")[0] + "int main() { plan(1); }", SOURCE / "include"
        )
        self.assertEqual(json.loads(printed)["table-name"], "prod.sales.orders")

    def run_c(self, code):
        subprocess.run(
            ["cc", "-Iinclude", "-xc", "-", "-xnone", SHARED, "-o", "program"],
            cwd=self.folder,
            input=code,
            text=True,
            check=True,
        )
        return subprocess.check_output(self.folder / "program", text=True)

    def test_programs_built_against_its_c_header_run_on_todays_shared_library(self):
        report = json.loads(self.run_c(*blocks(self.folder / "docs/c.md", "c")))
        self.assertEqual(report["metrics"]["cache-hits"]["value"], 1)
        self.run_c(FENCED)

    def test_its_python_binding_runs(self):
        [listing] = blocks(self.folder / "docs/c.md", "python")
        printed = subprocess.check_output([sys.executable, "-c", listing], text=True)
        self.assertEqual(printed, "prod.sales.orders 12288\n")


unittest.main(argv=sys.argv[:1])
