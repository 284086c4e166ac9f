"""Totals the test cases of meson build folders. Fails if one failed, or a build left no log."""

import json
import re
import sys
from collections import Counter
from pathlib import Path


def cases_of(result: str, output: str) -> Counter[str]:
    """One meson test may be a doctest or unittest program of many cases."""
    if result == "SKIP":
        return Counter(skipped=1)
    counts: Counter[str] = Counter(passed=1 if result == "OK" else 0)
    if found := re.search(r"test cases: +\d+ \| +(\d+) passed \| +(\d+) failed", output):
        counts = Counter(passed=int(found[1]), failed=int(found[2]))
    elif found := re.search(r"^Ran (\d+) tests? in .*\n\n(.*)", output, re.MULTILINE):
        for kind, number in re.findall(r"(failures|errors|skipped)=(\d+)", found[2]):
            counts["skipped" if kind == "skipped" else "failed"] += int(number)
        counts["passed"] = max(0, int(found[1]) - counts["failed"] - counts["skipped"])
    if result != "OK":
        counts["failed"] = max(1, counts["failed"])
    return counts


def main(folders: list[str]) -> int:
    totals: Counter[str] = Counter()
    for folder in folders:
        log = Path(folder, "meson-logs", "testlog.json")
        lines = log.read_bytes().splitlines() if log.exists() else []
        if not lines:
            print(f"failed: {folder} did not build")
            totals["failed"] += 1
        for test in map(json.loads, lines):
            counts = cases_of(test["result"], test["stdout"] + test.get("stderr", ""))
            totals += counts
            for outcome in ("failed", "skipped"):
                if counts[outcome]:
                    print(f"{outcome}: {counts[outcome]} in {folder}, {test['name']}")
    skipped = f", {totals['skipped']} skipped" if totals["skipped"] else ""
    print(f"{totals['passed']} passed, {totals['failed']} failed{skipped}")
    return 1 if totals["failed"] else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
