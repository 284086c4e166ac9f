"""The code in a page of the manual."""

import re
import subprocess
import tempfile

COMPILER = ["c++", "-std=c++20", "-Wall", "-Werror"]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def compile_examples(page, include, otel):
    """What the compiler objects to. A later block of a page may build on an earlier one."""
    code = "\n".join(blocks(page, "cpp"))
    if not code or ("otel.hpp" in code and not otel):
        return ""
    done = subprocess.run(
        [
            *COMPILER,
            f"-I{include}",
            *(["-isystem", f"{otel}/include"] if otel else []),
            "-fsyntax-only",
            "-xc++",
            "-",
        ],
        input=code,
        text=True,
        capture_output=True,
    )
    return "" if done.returncode == 0 else done.stderr[:4000] or "the compiler failed"


def run_program(code, include, *arguments, libraries=()):
    """Its standard output."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            [*COMPILER, f"-I{include}", "-xc++", "-", *libraries, "-o", f"{folder}/program"],
            input=code,
            text=True,
            check=True,
        )
        return subprocess.check_output([f"{folder}/program", *arguments], text=True)
