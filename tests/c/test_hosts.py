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
SCAN, POSTING = re.findall(r"^```c\n(.*?)^```", (SOURCE / "docs/c.md").read_text(), re.M | re.S)

# Reports three times, and leaves the closing to an exit handler that is older than the context.
POSTING_HOST = r"""
#include <stdio.h>
#include <stdlib.h>
#include <threads.h>

static volatile int closing;

int host_post(const char* origin, const char* path, const icemetrics_pair* headers, size_t count,
              const char* body, const char* token) {
    while (!closing) thrd_yield();
    printf("%s %s %s %c %s\n", origin, path, headers[count - 1].key.data, body[0], token);
    return 204;
}

char* host_copy_token(void* connection) { return strcpy(malloc(8), connection); }
void host_free(void* memory) { free(memory); }

static icemetrics_context* context;
static void close_context(void) { closing = 1; icemetrics_context_close(context); }
static void never_called(void* data, const char* line, size_t size) {
    exit(data || line || size);
}

int main(int argc, char** argv) {
    const icemetrics_text level = icemetrics_str("db");
    const icemetrics_scan_info info = {.struct_size = sizeof info};
    icemetrics_set_error_handler(never_called, NULL);
    if (argc > 1) atexit(close_context);
    context = open_posting("secret", "https://catalog.invalid");
    icemetrics_table* table = icemetrics_table_open(context, level, &level, 1, level, NULL);
    for (int i = 0; i < 3; ++i) icemetrics_scan_finish(icemetrics_scan_start(table), &info);
    return argv == NULL;
}"""


class Hosts(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def succeed(self, *command, stdin=None):
        done = subprocess.run(command, input=stdin, text=True, capture_output=True, cwd=self.folder,
                              env=os.environ | {"LD_LIBRARY_PATH": str(SHARED.parent)})
        self.assertEqual(done.returncode, 0, done.stderr[:4000])
        return done

    def c_program(self, *libraries, code=SCAN):
        self.succeed("cc", "-std=c99", *STRICT, f"-I{SOURCE}/include", "-xc", "-", "-xnone",
                     *libraries, "-o", "program", stdin=code)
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

    def test_the_manuals_send_posts_without_libcurl_when_it_is_closed_at_exit(self):
        program = self.c_program(WITHOUT_PARTS, "-lstdc++", "-lm", "-pthread",
                                 code="#include <icemetrics/icemetrics.h>\n" + POSTING
                                 + POSTING_HOST)
        posted = ("https://catalog.invalid /v1/namespaces/db/tables/db/metrics "
                  "Content-Type { secret\n")
        self.assertEqual(self.succeed(program, "close").stdout, 3 * posted)
        left_open = self.succeed(program)
        self.assertEqual(left_open.stdout, "")
        self.assertIn("rest reporter: still open at exit with 3 undelivered", left_open.stderr)


unittest.main(argv=sys.argv[:1])
