"""Takes the figures: Google Benchmark's programs, the compiler, callgrind, and Java Iceberg."""

import json
import os
import re
import resource
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import Any

HERE = Path(__file__).resolve().parent
ORACLE = HERE.parent / "tests/oracle/oracle.py"
NANOSECONDS = {"ns": 1, "us": 1e3, "ms": 1e6, "s": 1e9}
NOT_COUNTERS = {"family_index", "per_family_instance_index", "repetitions", "repetition_index",
                "threads", "iterations", "real_time", "cpu_time"}


@dataclass
class Figure:
    value: float | None
    unit: str = "ns"
    counters: dict[str, float] = field(default_factory=dict)


Figures = dict[str, Figure]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE).stdout


def figure_of(runs: list[dict[str, Any]]) -> Figure:
    """The fastest run, since noise only adds. With several threads it is the median of the CPU
    time instead: there the fastest run is one in which the threads happened not to overlap."""
    alone = runs[0]["threads"] == 1
    times = [run["real_time" if alone else "cpu_time"] * NANOSECONDS[run["time_unit"]]
             for run in runs]
    counters = {name: median(run[name] for run in runs) for name, value in runs[0].items()
                if type(value) is float and name not in NOT_COUNTERS}
    if runs[0].get("label") == "untimed":
        return Figure(None, counters=counters)
    return Figure(min(times) if alone else median(times), counters=counters)


def programs(build: Path) -> Figures:
    runs: dict[str, list[dict[str, Any]]] = {}
    for program in sorted((build / "benchmarks").glob("*_benchmarks")):
        print(f"running {program.name}", file=sys.stderr)
        report = output_of(program, "--benchmark_format=json", "--benchmark_min_time=0.03",
                           "--benchmark_repetitions=21",
                           "--benchmark_enable_random_interleaving=true")
        for run in json.loads(report)["benchmarks"]:
            if run.get("error_occurred"):
                sys.exit(f"{run['name']}: {run['error_message']}")
            if run["run_type"] == "iteration":
                name = re.sub(r"/((iterations|repeats|min_time):[\d.]+|(real|manual)_time)", "",
                              run["name"])
                runs.setdefault(name, []).append(run)
    return {name: figure_of(each) for name, each in runs.items()}


def compiler(build: Path) -> Figures:
    """A file with one scan, and core.hpp with nothing after it."""
    print("timing the compiler", file=sys.stderr)
    headers = HERE.parent / "include"
    sources = {"the header alone": headers / "icemetrics/core.hpp",
               "one scan": HERE / "compile_one_scan.cpp"}
    seconds: dict[str, list[float]] = {name: [] for name in sources}
    for name, source in [*sources.items()] * 5:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        output_of(os.environ.get("CXX", "c++"), "-std=c++20", "-O2", f"-I{headers}", "-c",
                  "-xc++", "-w", source, "-o", build / "compiled.o")
        seconds[name].append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
    sizes = re.findall(r"^\.text\S* +(\d+)", output_of("size", "-A", build / "compiled.o"), re.M)
    return {"code/one scan": Figure(sum(map(int, sizes)), "bytes")} | {
        f"compile/{name}": Figure(1e9 * min(times)) for name, times in seconds.items()}


def java(build: Path) -> Figures:
    print("running Java Iceberg", file=sys.stderr)
    report = output_of(build / "benchmarks/usual_report").strip()
    lines = output_of(sys.executable, ORACLE, "time", report).splitlines()
    return {name: Figure(float(time)) for name, time in (line.split("\t") for line in lines)}


def planner(build: Path) -> Figures:
    """The instructions of icemetrics-plan on 200,000 entries, with metrics on and off."""
    table = build / "big-table"
    if not (table / "metadata/version-hint.text").exists():
        print("building the large table, once", file=sys.stderr)
        output_of(sys.executable, ORACLE, "big-table", table)
    print("counting the planner's instructions", file=sys.stderr)
    running = {
        storage: subprocess.Popen(
            ["valgrind", "--tool=callgrind", f"--callgrind-out-file={build}/callgrind.{storage}",
             build / "examples/plan/icemetrics-plan", table, "--threads", "1", "--json",
             "--storage", storage], text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        for storage in ("per-thread", "noop")}
    figures = {}
    for storage, process in running.items():
        log = process.communicate()[1]
        counted = re.search(r"Collected : (\d+)", log)
        if process.returncode != 0 or not counted:
            sys.exit(log)
        figures[f"plan/{storage}"] = Figure(int(counted[1]), "instructions")
    return figures


def everything(build: Path, with_planner: bool) -> Figures:
    figures = programs(build) | compiler(build) | java(build)
    return figures | planner(build) if with_planner else figures
