"""Makes one file slow to open, as a distant or overloaded store does, for any engine."""

import contextlib
import fcntl
import signal
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def delay_next_opening(path: Path, seconds: float, over: threading.Event) -> bool:
    """Linux holds up another process's `open` for as long as we keep a lease on the file."""
    with path.open('rb') as file:
        try:
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_WRLCK)
        except BlockingIOError:  # the engine still has it open
            return False
        while fcntl.fcntl(file, fcntl.F_GETLEASE) == fcntl.F_WRLCK:
            if over.wait(0.005):
                return False
        time.sleep(seconds)
        return True


@contextlib.contextmanager
def slow_to_open(path: Path, seconds: float, once: bool = False) -> Iterator[None]:
    def delay() -> None:
        while not over.wait(0.002):
            if delay_next_opening(path, seconds, over) and once:
                return

    over = threading.Event()
    signal.signal(signal.SIGIO, signal.SIG_IGN)  # which tells of an opening, and would end us
    with ThreadPoolExecutor(1) as thread:
        delaying = thread.submit(delay)
        time.sleep(1)  # until it has the lease, and the log is in another second
        try:
            yield
        finally:
            over.set()
        delaying.result()
