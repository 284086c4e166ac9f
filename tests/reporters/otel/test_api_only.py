"""otel.hpp with no SDK library. Usage: test_api_only.py INCLUDE_DIR OTEL_PREFIX"""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

INCLUDE, OTEL = sys.argv[1:]
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"]


class ApiOnly(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        # The API's headers alone, so that no other library of the prefix can be included.
        (self.folder / "opentelemetry").symlink_to(f"{OTEL}/include/opentelemetry")

    def compile(self, *flags):
        done = subprocess.run(
            ["c++", "-std=c++20", *STRICT, f"-I{INCLUDE}", "-isystem", self.folder,
             Path(__file__).with_name("api_only.cpp"), *flags], text=True, capture_output=True)
        self.assertEqual(done.returncode, 0, done.stderr[:4000])

    def test_abi_1_compiles_without_exceptions_or_rtti(self):
        self.compile("-DOPENTELEMETRY_ABI_VERSION_NO=1", "-fno-exceptions", "-fno-rtti",
                     "-fsyntax-only")

    def test_abi_2_with_the_standard_librarys_types_links_and_runs(self):
        host = self.folder / "host"
        self.compile("-DOPENTELEMETRY_ABI_VERSION_NO=2", "-DOPENTELEMETRY_STL_VERSION=2020",
                     "-pthread", "-o", host)
        output = subprocess.run([host], check=True, text=True, capture_output=True)
        self.assertEqual((output.stdout, output.stderr), ("ABI 2, 0 errors\n", ""))


unittest.main(argv=sys.argv[:1])
