"""The headers under other compilers, flags and platforms.

Usage: test_portability.py SOURCE_DIR OTEL_PREFIX TEST_CLASS CORE_TEST...
"""

import functools
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SOURCE, OTEL = Path(sys.argv[1]), sys.argv[2]
CORE_TESTS = [Path(path).resolve() for path in sys.argv[4:]]
HERE = Path(__file__).resolve().parent
INCLUDE = SOURCE / "include"
HEADERS = sorted(path.relative_to(INCLUDE).as_posix() for path in INCLUDE.rglob("*.hpp"))

STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"]
LEAN = ["-fno-exceptions", "-fno-rtti", "-fvisibility=hidden"]
WITH_OTEL = ["-DWITH_OTEL", "-isystem", f"{OTEL}/include"] if OTEL else []
LIBCXX = ["clang++-19", "-stdlib=libc++"]


@functools.cache
def included_by(header):
    """The header itself, and all of ours that it includes, directly or not."""
    direct = re.findall(r"^#include <(icemetrics/.+)>", (INCLUDE / header).read_text(), re.M)
    return {header}.union(*map(included_by, direct))


class Toolchain(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def run_command(self, *command, stdin=None):
        done = subprocess.run(command, cwd=self.folder, input=stdin, text=True, capture_output=True)
        self.assertEqual(done.returncode, 0, f"{command}\n{done.stdout}{done.stderr}"[:8000])
        return done.stdout

    def build_core_tests(self, *compiler):
        # Only doctest is taken from the host's headers, which a cross compiler must not see.
        (self.folder / "doctest").symlink_to("/usr/include/doctest")
        topics = "".join(f'#include "{path}"\n' for path in CORE_TESTS)
        (self.folder / "core.cpp").write_text(f'#include "harness/main.cpp"\n{topics}')
        self.run_command(*compiler, *STRICT, "-DDOCTEST_CONFIG_SUPER_FAST_ASSERTS",
                         "-DDOCTEST_CONFIG_USE_STD_HEADERS", "-isystem", ".", f"-I{INCLUDE}",
                         f"-I{SOURCE}/tests", "core.cpp", "-pthread", "-o", "core.exe")

    def assert_passes(self, *command):
        self.assertRegex(self.run_command(*command), r"test cases: +(\d\d+) \| +\1 passed")


class Aarch64(Toolchain):
    def test_the_core_tests_pass_under_qemu(self):
        self.build_core_tests("aarch64-linux-gnu-g++", "-std=c++20")
        self.assert_passes("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", "core.exe")


class Mingw(Toolchain):
    def test_the_core_tests_build(self):
        self.build_core_tests("x86_64-w64-mingw32-g++-posix", "-std=c++20", "-Wa,-mbig-obj")
        self.assertEqual((self.folder / "core.exe").read_bytes()[:2], b"MZ")


class Libcxx(Toolchain):
    def test_the_core_tests_pass_without_exceptions_or_rtti(self):
        self.build_core_tests(*LIBCXX, "-std=c++20", *LEAN,
                              "-DDOCTEST_CONFIG_NO_EXCEPTIONS_BUT_WITH_ALL_ASSERTS")
        self.assert_passes("./core.exe")


class Flags(Toolchain):
    def test_all_headers_compile_for_a_lean_host_that_defines_min_max_and_error(self):
        # Others' headers come first: their tolerance of such macros is not ours to test.
        text = "".join((INCLUDE / header).read_text() for header in HEADERS)
        others = sorted(set(re.findall(r"^#include <(?!icemetrics/)(.+)>", text, re.M)))
        (self.folder / "host.hpp").write_text(
            "".join(f"#if __has_include(<{name}>)\n#include <{name}>\n#endif\n" for name in others)
            + "#define min(a, b) host_min\n#define max(a, b) host_max\n#define ERROR 0\n")
        for *compiler, standard in (["g++", "c++20"], ["g++", "c++23"], [*LIBCXX, "c++20"],
                                    [*LIBCXX, "c++23"]):
            with self.subTest(compiler=compiler, standard=standard):
                self.run_command(*compiler, f"-std={standard}", *STRICT, *LEAN, *WITH_OTEL,
                                 f"-I{INCLUDE}", "-include", "host.hpp", "-fsyntax-only",
                                 HERE / "every_part.cpp")

    def test_one_program_has_metrics_on_in_one_file_and_off_in_another(self):
        for name, flags in (("on", ["-DMETRICS_ON", "-O2"]), ("off", [])):
            self.run_command("g++", "-std=c++20", *STRICT, *WITH_OTEL, f"-I{INCLUDE}", *flags, "-c",
                             HERE / "on_and_off.cpp", "-o", f"{name}.o")
        self.run_command("g++", "on.o", "off.o", "-pthread", "-o", "both")
        self.assertEqual(self.run_command("./both"), "on: 1 report, off: 0 reports\n")


class Headers(Toolchain):
    def test_each_compiles_alone(self):
        # A header is given a precompiled one only if it includes that anyway, so none is helped.
        hubs = [f"icemetrics/{name}.hpp" for name in (
            "reporters/otel/detail/otel_api", "reporters/background/detail/delivery_service",
            "record/detail/table_state", "reporters/reporter", "report/reports",
            "support/printable", "report/filter/filter", "support/detail/integers")]
        compiler = ["clang++-19", "-std=c++20", *WITH_OTEL, f"-I{INCLUDE}"]
        for header in HEADERS:
            needs = included_by(header)
            if not OTEL and "icemetrics/reporters/otel/detail/otel_api.hpp" in needs:
                continue
            with self.subTest(header):
                start = []
                if hub := next((hub for hub in hubs if hub in needs), None):
                    start = ["-include-pch", self.folder / f"{hubs.index(hub)}.pch"]
                    if not start[1].exists():
                        (self.folder / f"{start[1]}.hpp").write_text(f"#include <{hub}>\n")
                        self.run_command(*compiler, "-fpch-instantiate-templates",
                                         f"{start[1]}.hpp", "-o", start[1])
                self.run_command(*compiler, *start, "-fsyntax-only", "-xc++", "-",
                                 stdin=f"#include <{header}>\n")

    def test_the_core_includes_only_the_standard_library_and_no_streams(self):
        core = (SOURCE / "single_include/icemetrics/core.hpp").read_text()
        for name in set(re.findall(r"^#include .(.+).$", core, re.M)):
            self.assertRegex(name, r"^[a-z_]+$")
            self.assertNotIn("stream", name)

    def test_a_folder_includes_only_from_those_above_it(self):
        order = ["support", "report", "wire", "explain", "reporters", "record", "tracing", "c"]
        for header in filter(lambda header: header.count("/") > 1, HEADERS):
            allowed = order[:order.index(header.split("/")[1]) + 1]
            used = re.findall(r"^#include <icemetrics/(\w+)/", (INCLUDE / header).read_text(), re.M)
            self.assertLessEqual(set(used), set(allowed), header)


unittest.main(argv=[sys.argv[0], sys.argv[3]])
