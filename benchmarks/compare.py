"""Measures, and prints every figure and then the ratios, as Markdown tables."""

import argparse
import re
from pathlib import Path

from chart import chart
from comparisons import COMPARISONS, PEER_NAMES, Costs, Faster
from measure import Figure, Figures, everything

DOCS = Path(__file__).resolve().parent.parent / "docs"


def table(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows)]
    rows = [rows[0], ["-" * width for width in widths], *rows[1:]]
    return "\n".join("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in rows)


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def amount(figure: Figure) -> str:
    if figure.value is None:
        return ""
    if figure.unit == "instructions":
        return f"{figure.value / 1e9:.3g} billion"
    if figure.unit != "ns":
        return f"{number(figure.value)} {figure.unit}"
    scale, unit = next(each for each in ((1e9, "s"), (1e6, "ms"), (1e3, "µs"), (0, "ns"))
                       if figure.value >= each[0])
    return f"{number(figure.value / (scale or 1))} {unit}"


def peer_name(comparison: Faster | Costs) -> str:
    return PEER_NAMES.get(comparison.peer) or comparison.peer.split("/")[1]


def ratio_of(comparison: Faster | Costs, figures: Figures) -> float | None:
    ours, peer = (figures.get(name, Figure(None)).value
                  for name in (comparison.ours, comparison.peer))
    if not ours or not peer:
        return None
    return peer / ours if isinstance(comparison, Faster) else ours / peer


def digits(ratio: float) -> str:
    """Three, or as many as it takes to show on which side of 1 it lies."""
    for precision in range(3, 8):
        text = f"{ratio:.{precision}g}"
        if float(text) != 1:
            break
    return number(ratio) if ratio >= 1000 else text


def ratios(figures: Figures) -> str:
    rows = [["Work", "Ours", "Beside", "Ratio"]]
    for each in COMPARISONS:
        if (ratio := ratio_of(each, figures)) is None:
            result = "not measured" + (": peer not installed" if each.ours in figures else "")
        else:
            result = digits(ratio) + ("x as fast" if isinstance(each, Faster) else "x the cost")
        rows.append([each.work, amount(figures.get(each.ours, Figure(None))), peer_name(each),
                     result])
    return table(rows)


def all_figures(figures: Figures) -> str:
    def naturally(name: str) -> str:
        return re.sub(r"\d+", lambda digits: digits[0].zfill(9), name.lower())

    return table([["Benchmark", "Each", "Also"]] + [
        [name, amount(figures[name]),
         ", ".join(f"{key} {number(value)}" for key, value in figures[name].counters.items())]
        for name in sorted(figures, key=naturally)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--publish", action="store_true", help="update docs/performance.md")
    arguments = parser.parse_args()

    figures = everything(arguments.build.resolve(), with_planner=arguments.publish)
    print(all_figures(figures), ratios(figures), sep="\n\n")

    bars = [(f"{each.work} vs {peer_name(each)}", ratio) for each in COMPARISONS
            if isinstance(each, Faster) and (ratio := ratio_of(each, figures))]
    folder = DOCS if arguments.publish else arguments.build
    (folder / "performance.svg").write_text(chart(bars), encoding="utf-8")
    if arguments.publish:
        page = (DOCS / "performance.md").read_text(encoding="utf-8")
        before, _, after = re.split("<!-- /?ratios -->", page)
        page = f"{before}<!-- ratios -->\n{ratios(figures)}\n<!-- /ratios -->{after}"
        (DOCS / "performance.md").write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()
