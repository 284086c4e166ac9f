"""The C++ in a page of the manual."""

import re
import subprocess


def compile_examples(page, include, otel):
    """What the compiler objects to. A later block of a page may build on an earlier one."""
    code = "\n".join(re.findall(r"^```cpp\n(.*?)^```", page.read_text(), re.M | re.S))
    if not code or ("otel.hpp" in code and not otel):
        return ""
    done = subprocess.run(["c++", "-std=c++20", "-Wall", "-Werror", f"-I{include}",
                           *(["-isystem", f"{otel}/include"] if otel else []),
                           "-fsyntax-only", "-xc++", "-"],
                          input=code, text=True, capture_output=True)
    return "" if done.returncode == 0 else done.stderr[:4000] or "the compiler failed"
