"""report.py RESULTS: prints the tables of a run, and draws speed.svg beside its results.json."""

import json
import sys
from pathlib import Path
from statistics import median, quantiles

import matplotlib
from matplotlib.figure import Figure

Samples = dict[str, list[float]]
UNITS = {"s": 1, "ms": 1e3, "µs": 1e6, "MB": 1e-6}
HEADINGS = {"torch": "torch with nvcc", "bundle": "cubinet, from a bundle"}
# A column's heading, its samples and their unit.
BY_LAUNCHER = [
    ("A launch", "launch", "µs"),
    ("Cold load", "kernel cold", "ms"),
    ("Cold, a second kernel", "kernel second", "ms"),
    ("Warm load", "kernel warm", "ms"),
]
BY_BUILDER = [
    ("Cold load", "cold", "s"),
    ("Warm load", "warm", "ms"),
    ("A call", "call", "µs"),
    ("Kernel run time", "run", "µs"),
    ("Memory added", "memory", "MB"),
]


def under(samples: Samples, prefix: str) -> Samples:
    prefix += "/"
    return {
        key.removeprefix(prefix): each for key, each in samples.items() if key.startswith(prefix)
    }


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"


def cell(values: list[float] | None, unit: str) -> str:
    """The median, with the range of a few samples or the quartiles of many."""
    if not values:
        return ""
    scaled = sorted(value * UNITS[unit] for value in values)
    if len(scaled) == 1:
        return f"{number(scaled[0])} (1 run)"
    low, *_, high = quantiles(scaled) if len(scaled) > 9 else [scaled[0], scaled[-1]]
    return f"{number(median(scaled))} ({number(low)} to {number(high)})"


def print_table(rows: list[list[str]]) -> None:
    lines = [f"| {' | '.join(row)} |" for row in rows]
    print(lines[0], "|" + "---|" * len(rows[0]), *lines[1:], "", sep="\n")


def print_comparison(samples: Samples, ours: str, theirs: str) -> None:
    rows = [
        ["Measure", "Extension", HEADINGS.get(ours, ours), HEADINGS.get(theirs, theirs), "Share"]
    ]
    is_main = (ours, theirs) == ("cubinet", "torch")
    for title, key, unit in BY_BUILDER:
        found = under(samples, key)
        for name in dict.fromkeys(each.partition("/")[0] for each in found):
            first, second = found.get(f"{name}/{ours}"), found.get(f"{name}/{theirs}")
            share = median(first) / median(second) if first and second else None
            ratio = "" if not share else f"{share:.3f}" if share > 0.5 else f"1/{1 / share:.1f}"
            if share or is_main:
                rows.append(
                    [f"{title}, {unit}", name, cell(first, unit), cell(second, unit), ratio]
                )
    if len(rows) > 1:
        print_table(rows)


def print_tables(samples: Samples) -> None:
    rows = [["Launcher", *(f"{title}, {unit}" for title, _, unit in BY_LAUNCHER)]]
    for name in dict.fromkeys([*under(samples, "kernel warm"), *under(samples, "launch")]):
        cells = [cell(samples.get(f"{key}/{name}"), unit) for _, key, unit in BY_LAUNCHER]
        rows.append([name, *cells])
    print_table(rows)

    for ours, theirs in (("cubinet", "torch"), ("bundle", "torch"), ("cubinet", "other cubinet")):
        print_comparison(samples, ours, theirs)
    for package, values in under(samples, "import").items():
        print(f"import {package}, ms: {cell(values, 'ms')}")
    for name, (count,) in under(samples, "workers").items():
        print(f"workers left after {name}'s load has been idle: {count}")


def draw(samples: Samples, gpu: str, path: Path) -> None:
    samples = {key: each for key, each in samples.items() if not key.endswith("/other cubinet")}
    cold = {key.replace("/", ", "): each for key, each in under(samples, "cold").items()}
    launches = dict(sorted(under(samples, "launch").items(), key=lambda item: median(item[1])))
    figure = Figure((10, 3.2), layout="constrained")
    panels = [("Cold load of an extension", cold, "s"), ("One launch", launches, "µs")]
    for axes, (title, found, unit) in zip(figure.subplots(1, 2), panels, strict=True):
        values = [median(each) * UNITS[unit] for each in found.values()]
        colours = ["#2a9d5c" if "cubinet" in name else "#a9afb8" for name in found]
        bars = axes.barh(list(found), values, color=colours)
        axes.bar_label(bars, [f"{number(value)} {unit}" for value in values], padding=3)
        axes.set(title=title, xticks=[], frame_on=False)
        axes.tick_params(length=0)
        axes.margins(x=0.2)
        axes.invert_yaxis()
    figure.supxlabel(f"Medians on an {gpu}. Shorter is better.", size="small")
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "cubinet"}):
        figure.savefig(path, metadata={"Date": None})


def write(path: Path) -> None:
    results = json.loads(path.read_text())
    print(results["gpu"], end="\n\n")
    print_tables(results["samples"])
    draw(results["samples"], results["gpu"], path.with_name("speed.svg"))


if __name__ == "__main__":
    write(Path(sys.argv[1]))
