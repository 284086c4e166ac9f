"""Runs one of the oracle's commands. Usage: python3 tests/oracle/oracle.py COMMAND [ARGUMENT]..."""

import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

import jvm


def run(*arguments: str | Path, given: str = '') -> str:
    return subprocess.run(jvm.oracle(*arguments), input=given, stdout=subprocess.PIPE, check=True,
                          encoding='utf-8').stdout


def ask(command: str, texts: Iterable[str]) -> list[str]:
    """Java's answer to each JSON text: `reports` writes it again, and `masks` masks a filter."""
    lines = ''.join(text.replace('\n', ' ').replace('\r', ' ') + '\n' for text in texts)
    return run(command, given=lines).split('\n')[:-1]


def go(program: str, *arguments: str, given: str = '') -> subprocess.CompletedProcess[str]:
    """Builds and runs one of the programs in go/. Go fetches the modules that go.mod pins."""
    built = jvm.CACHE.with_name('go') / program
    subprocess.run([go_toolchain(), 'build', '-o', built, f'./{program}'], cwd=jvm.ORACLE / 'go',
                   check=True)
    done = subprocess.run([built, *arguments], input=given, capture_output=True, encoding='utf-8',
                          check=False)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return done


def go_toolchain() -> str:
    """The one on the PATH, or else conda-forge's: Debian's is too old for iceberg-go."""
    return shutil.which('go') or subprocess.check_output(
        [jvm.ORACLE.parents[1] / '.ci' / 'conda-prefix', 'go-toolchain', 'go-nocgo=1.26'],
        text=True).strip() + '/bin/go'


if __name__ == '__main__':
    # Timings need the optimising compiler.
    flags = ['-XX:+UseSerialGC'] if sys.argv[1:2] == ['time'] else jvm.QUICK
    sys.exit(subprocess.run(jvm.oracle(*sys.argv[1:], flags=flags), check=False).returncode)
