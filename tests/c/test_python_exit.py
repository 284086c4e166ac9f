"""Python ends its interpreter before C's exit, and its daemon threads by force.

Usage: test_python_exit.py SHARED_LIBRARY
"""

import subprocess
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor

from loopback_catalog import loopback_catalog

# A careless binding: it never closes its context.
BINDING = """
import ctypes as c, sys, threading, time
lib = c.CDLL(sys.argv[1])
for name in ("context_open", "table_open", "scan_start"):
    getattr(lib, "icemetrics_" + name).restype = c.c_void_p

class Text(c.Structure):
    _fields_ = [("data", c.c_char_p), ("size", c.c_size_t)]

def text(string):
    return Text(string.encode(), len(string))

def address(callback):
    return c.cast(callback, c.c_void_p).value or 0

def open_table(properties=(), on_report=None):
    pairs = (Text * len(properties))(*map(text, properties))
    options = (c.c_size_t * 9)(72, c.addressof(pairs), len(pairs) // 2, address(on_report))
    context = c.c_void_p(lib.icemetrics_context_open(options, None))
    return c.c_void_p(lib.icemetrics_table_open(context, text("c"), c.byref(text("db")),
                                                c.c_size_t(1), text("t"), None))

def report(table):
    lib.icemetrics_scan_finish(c.c_void_p(lib.icemetrics_scan_start(table)), (c.c_size_t * 9)(72))
"""

PENDING = """
handler = c.CFUNCTYPE(None)(lambda: print("heard"))
lib.icemetrics_set_error_handler(handler, None)
report(open_table(["metrics-reporter-impl", "rest", "uri", sys.argv[2]]))
"""

WITHIN_A_CALLBACK = """
inside = threading.Event()

class Slow:
    def __del__(self, sleep=time.sleep):
        sleep(0.02)  # so that the thread asks for the interpreter while that is ending

def on_report(sleep=time.sleep):
    inside.set()
    while True:
        sleep(0.001)

sys.slow, callback = Slow(), c.CFUNCTYPE(None)(on_report)
threading.Thread(target=report, args=[open_table(on_report=callback)], daemon=True).start()
inside.wait()
"""


def hundred_runs(program, *arguments):
    def run(_):
        return subprocess.run(
            [sys.executable, "-S", "-c", BINDING + program, sys.argv[1], *arguments],
            text=True,
            capture_output=True,
            timeout=60,
        )

    with ThreadPoolExecutor(4) as pool:
        return list(pool.map(run, range(100)))


class Exit(unittest.TestCase):
    def test_with_a_report_pending_that_fails_it_is_told_on_standard_error(self):
        with loopback_catalog(status=500) as catalog:
            runs = hundred_runs(PENDING, catalog.uri)
        self.assertEqual([done.returncode for done in runs], [0] * 100)
        self.assertEqual(len(catalog.posted), 100)
        self.assertLessEqual(
            {done.stdout + done.stderr for done in runs},
            {"icemetrics: rest reporter: 1 report not delivered: HTTP 500\n", "heard\n"},
        )

    def test_with_a_daemon_thread_within_on_report(self):
        self.assertEqual(
            {(done.returncode, done.stderr) for done in hundred_runs(WITHIN_A_CALLBACK)}, {(0, "")}
        )


unittest.main(argv=sys.argv[:1])
