"""icemetrics-collect under wrk, beside the same server answering 204 to everything.

Usage: collect_reports.py BUILD_DIR
"""

import json
import re
import subprocess
import sys
import tempfile
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

BUILD = Path(sys.argv[1])
REPORTS, TABLES, CONNECTIONS = 1_000_000, 300, 32

# Posts the usual report for each table in turn.
SCRIPT = """
local requests, turn = {}, 0
function init()
  for t = 1, %d do
    requests[t] = wrk.format("POST", "/v1/namespaces/sales/tables/t" .. t .. "/metrics", {},
                             (string.gsub([==[%s]==], "orders", "t" .. t)))
  end
end
function request()
  turn = turn %% #requests + 1
  return requests[turn]
end
"""


@contextmanager
def serving(*command: str | Path) -> Iterator[tuple[int, str]]:
    """Its process id and its address."""
    with subprocess.Popen(
        command, text=True, stdin=subprocess.PIPE, stderr=subprocess.PIPE
    ) as server:
        assert server.stderr
        try:
            yield server.pid, server.stderr.readline().split()[-1]
        finally:
            server.terminate()


def load(uri: str, script: Path) -> tuple[int, float]:
    """The requests that were answered, and their rate."""
    said = subprocess.check_output(
        ["wrk", "-t1", f"-c{CONNECTIONS}", "-d2s", "-s", script, uri], text=True
    )
    assert "Non-2xx" not in said and "Socket errors" not in said, said
    return int(re.findall(r"(\d+) requests in", said)[0]), float(
        re.findall(r"Requests/sec: +(\S+)", said)[0]
    )


def total(uri: str, series: str) -> int:
    text = (
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{uri}/metrics").read()
    )
    return sum(int(float(each)) for each in re.findall(rf"^{series}.* (\S+)$", text.decode(), re.M))


def main(folder: Path) -> None:
    report = subprocess.check_output(BUILD / "benchmarks/usual_report", text=True).strip()
    script, rows = folder / "post.lua", folder / "rows.jsonl"
    script.write_text(SCRIPT % (TABLES, report))
    collect = BUILD / "tools/collect/icemetrics-collect"
    with (
        serving(BUILD / "benchmarks/bare_server") as (_, bare),
        serving(collect, "--listen", "127.0.0.1:0", "--rows", rows) as (pid, ours),
    ):
        answered, rates = 0, []
        while answered < REPORTS:
            count, rate = load(ours, script)
            answered += count
            rates.append((rate, load(bare, script)[1]))
        kept = total(ours, r'icemetrics_collect_requests_total.*"kept"')
        files = total(ours, "iceberg_scan_result_data_files_total")
        peak = re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0]

    # wrk does not wait for the answers that are under way when its time is up.
    assert answered <= kept <= answered + CONNECTIONS * len(rates)
    assert files == kept * json.loads(report)["metrics"]["result-data-files"]["value"]
    digest = subprocess.check_output(
        [BUILD / "tools/explain/icemetrics-explain", "--digest", "--json", rows]
    )
    assert json.loads(digest)["scans"] == kept
    print(
        f"icemetrics-collect: {median(each for each, _ in rates):,.0f} reports a second, "
        f"{median(each / peer for each, peer in rates):.2f}x the bare server's rate; "
        f"{kept:,} reports, all in the series and the rows, in {int(peak) / 1024:.0f} MiB"
    )


with tempfile.TemporaryDirectory() as scratch:
    main(Path(scratch))
