"""otel.hpp with no SDK library. Usage: test_api_only.py INCLUDE_DIR OTEL_PREFIX"""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

INCLUDE, OTEL = sys.argv[1:]
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"]


class ApiOnly(unittest.TestCase):
    def check(self, abi, *flags):
        with tempfile.TemporaryDirectory() as folder:
            # The API's headers alone, so that no other library of the prefix can be included.
            (Path(folder) / "opentelemetry").symlink_to(f"{OTEL}/include/opentelemetry")
            subprocess.run(["c++", "-std=c++20", *STRICT, f"-I{INCLUDE}", "-isystem", folder,
                            f"-DOPENTELEMETRY_ABI_VERSION_NO={abi}", *flags,
                            Path(__file__).with_name("api_only.cpp"), "-pthread", "-o",
                            f"{folder}/host"], check=True)
            output = subprocess.run([f"{folder}/host"], check=True, text=True, capture_output=True)
        self.assertEqual((output.stdout, output.stderr), (f"ABI {abi}, 0 errors\n", ""))

    def test_abi_1_without_exceptions_or_rtti(self):
        self.check(1, "-fno-exceptions", "-fno-rtti")

    def test_abi_2_with_the_standard_librarys_types(self):
        self.check(2, "-DOPENTELEMETRY_STL_VERSION=2020")


unittest.main(argv=sys.argv[:1])
