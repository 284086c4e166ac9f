"""otel.hpp on older releases of opentelemetry-cpp. Usage: test_versions.py SOURCE_DIR"""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SOURCE, HERE = Path(sys.argv[1]), Path(__file__).resolve().parent
COMPILER = ["clang++-19", "-std=c++20", f"-I{SOURCE}/include", f"-I{SOURCE}/tests"]


class Versions(unittest.TestCase):
    def succeed(self, *command, stdin=None):
        done = subprocess.run(command, input=stdin, text=True, capture_output=True)
        self.assertEqual(done.returncode, 0, (done.stdout + done.stderr)[:6000])
        return done.stdout

    def prefix(self, name, *packages):
        found = self.succeed(SOURCE / ".ci/conda-prefix", name, *packages).strip()
        return found or self.skipTest(f"conda-forge's {packages[0]} cannot be had")

    def api(self, version):
        prefix = self.prefix(f"otel-api-{version}", f"libopentelemetry-cpp-headers={version}")
        return ["-isystem", f"{prefix}/include", HERE / "api_only.cpp"]

    def test_the_oldest_api_that_is_supported_compiles(self):
        self.succeed(*COMPILER, "-fsyntax-only", *self.api("1.13"))

    def test_an_older_api_is_refused_by_name(self):
        done = subprocess.run([*COMPILER, "-E", *self.api("1.12")], text=True, capture_output=True)
        self.assertIn("needs the API of opentelemetry-cpp 1.13", done.stderr)

    def test_reporters_share_a_provider_of_sdk_1_20(self):
        sdk = self.prefix("otel-1.20", "libopentelemetry-cpp=1.20",
                          "libopentelemetry-cpp-headers=1.20")
        program = Path(self.enterContext(tempfile.TemporaryDirectory())) / "tests"
        topics = ("harness/main", "reporters/otel/cardinality", "reporters/otel/gauges")
        self.succeed(*COMPILER, "-isystem", f"{sdk}/include", "-DDOCTEST_CONFIG_SUPER_FAST_ASSERTS",
                     "-DHAVE_ABSEIL",  # as that build of the SDK has it
                     "-xc++", "-", "-o", program, f"-L{sdk}/lib", f"-Wl,-rpath,{sdk}/lib",
                     *(f"-lopentelemetry_{part}"
                       for part in ("metrics", "trace", "resources", "common")), "-pthread",
                     stdin="".join(f'#include "{topic}.cpp"\n' for topic in topics))
        self.assertRegex(self.succeed(program), r"test cases: +(\d\d+) \| +\1 passed")


unittest.main(argv=sys.argv[:1])
