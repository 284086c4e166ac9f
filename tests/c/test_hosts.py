"""The C interface as its hosts take it, with the code of docs/c.md.

Usage: test_hosts.py SOURCE_DIR SHARED_LIBRARY LIBRARY_WITHOUT_PARTS
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SOURCE, SHARED, WITHOUT_PARTS = (Path(path).resolve() for path in sys.argv[1:4])
STRICT = ["-pedantic", "-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-Werror"]
HEADER = (SOURCE / "include/icemetrics/icemetrics.h").read_text()


def blocks(language):
    page = (SOURCE / "docs/c.md").read_text()
    return "\n".join(re.findall(rf"^```{language}\n(.*?)^```", page, re.M | re.S))


class Hosts(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def succeed(self, *command, stdin=None):
        done = subprocess.run(command, input=stdin, text=True, capture_output=True, cwd=self.folder,
                              env=os.environ | {"LD_LIBRARY_PATH": str(SHARED.parent)})
        self.assertEqual(done.returncode, 0, done.stderr[:4000])
        return done

    def c_program(self, *libraries):
        self.succeed("cc", "-std=c99", *STRICT, f"-I{SOURCE}/include", "-xc", "-", "-xnone",
                     *libraries, "-o", "program", stdin=blocks("c"))
        return self.folder / "program"

    def test_the_header_is_c99_and_cxx11_alone_and_as_a_single_file(self):
        for compiler in ("gcc", "clang-19"):
            for language in (["-xc", "-std=c99", "-Wstrict-prototypes"], ["-xc++", "-std=c++11"]):
                for folder in ("include", "single_include"):
                    self.succeed(compiler, *language, *STRICT, f"-I{SOURCE / folder}",
                                 "-fsyntax-only", "-", stdin="#include <icemetrics/icemetrics.h>\n")

    def test_the_library_exports_the_headers_functions_and_nothing_else(self):
        declared = re.findall(r"^ICEMETRICS_API [^(]*\b(icemetrics_\w+)\(", HEADER, re.M)
        exported = self.succeed("nm", "-D", "--defined-only", "-j", SHARED).stdout.split()
        self.assertEqual(sorted(exported), sorted(declared))
        self.assertGreater(len(declared), 40)

    def test_the_manuals_c_program_reports_and_logs(self):
        done = self.succeed(self.c_program(SHARED), "logging")
        report = json.loads(done.stdout)
        self.assertEqual(report["metrics"]["result-data-files"]["value"], 1)
        self.assertEqual(report["metrics"]["cache-hits"]["value"], 1)
        self.assertEqual(report["filter"]["value"], "(6-digit-int)")
        self.assertTrue(done.stderr.endswith(done.stdout), done.stderr)

    def test_without_other_libraries_it_reports_and_says_what_it_lacks(self):
        program = self.c_program(WITHOUT_PARTS, "-lstdc++", "-lm", "-pthread")
        self.assertEqual(json.loads(self.succeed(program).stdout)["snapshot-id"], 42)
        for reporter, macro in (("logging", "FMT"), ("rest", "REST, or the option `send`")):
            done = self.succeed(program, reporter)
            self.assertEqual((done.stdout, done.stderr), (
                "", f"no metrics: {reporter}: needs icemetrics/src.hpp to be built with "
                    f"ICEMETRICS_WITH_{macro}\n"))


unittest.main(argv=sys.argv[:1])
