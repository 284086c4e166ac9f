"""Runs one of the oracle's commands. Usage: python3 tests/oracle/oracle.py COMMAND [ARGUMENT]..."""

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


if __name__ == '__main__':
    sys.exit(subprocess.run(jvm.oracle(*sys.argv[1:]), check=False).returncode)
