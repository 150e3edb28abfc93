"""Measures cubinet beside its peers, prints tables and draws the README's chart.

It needs a GPU, nvcc, ninja, g++ and benchmarks/requirements.txt.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import Any

import report
import torch
from extensions import EXTENSIONS, copy_sources
from launchers import LAUNCHERS, NVCC
from processes import ProbeError, caches_in, probes

RUNS, BATCHES, IDLE_SECONDS = 3, 20, 11
OTHER = "other cubinet"


class Measurements:
    def __init__(self, folder: Path, builds: int, other: Path | None):
        self.folder, self.builds, self.other = folder, builds, other
        self.ours = ["cubinet", OTHER] if other else ["cubinet"]
        self.samples: dict[str, list[float]] = defaultdict(list)
        copy_sources(folder / "sources")

    def add(self, *key: str, value: float) -> None:
        self.samples["/".join(key)].append(value)

    def variables(self, contender: str, cache: str) -> dict[str, str]:
        variables = caches_in(self.folder / cache.replace(" ", "-"))
        if contender == OTHER:
            paths = [str(self.other), *filter(None, [os.environ.get("PYTHONPATH")])]
            variables["PYTHONPATH"] = os.pathsep.join(paths)
        return variables

    def kernel_probe(self, launcher: str, run: int) -> tuple[Any, ...]:
        variables = self.variables(launcher, f"{launcher}-{run}")
        return variables, "kernel", "cubinet" if launcher == OTHER else launcher

    def extension_probe(self, name: str, builder: str, run: int) -> tuple[Any, ...]:
        variables = self.variables(builder, f"{name}-{builder}-{run}")
        if builder == "bundle":
            variables.update(
                CUBINET_BUNDLES=str(self.folder / f"{name}.bundle"), CUBINET_COMPILE="never"
            )
        return variables, "extension", name, builder, str(self.folder / "sources")

    def make_bundle(self, name: str) -> None:
        variables, *arguments = self.extension_probe(name, "cubinet", 0)
        manifest = self.folder / f"{name}.json"
        with probes([({**variables, "CUBINET_RECORD": str(manifest)}, *arguments)]) as (probe,):
            probe.ask("load")
        command = ["prewarm", str(manifest), "--bundle", str(self.folder / f"{name}.bundle")]
        subprocess.check_output(
            [sys.executable, "-m", "cubinet", *command], env={**os.environ, **variables}
        )

    def build_side_by_side(self) -> None:
        """Times each of nvcc's builds once. It needs about ten cores, or they slow each other."""
        commands = [self.extension_probe(name, "torch", 0) for name in EXTENSIONS]
        with probes([self.kernel_probe(NVCC, 0), *commands]) as started:
            for probe in started:
                probe.send("load", *[0] * (probe is started[0]))
            self.add("kernel cold", NVCC, value=started[0].answer())
            for name, probe in zip(EXTENSIONS, started[1:], strict=True):
                self.add("cold", name, "torch", value=probe.answer()["seconds"])

    def imports(self) -> None:
        for package in ("cubinet", "cupy") * RUNS:
            timed = f"from time import perf_counter as t; s = t(); import {package}; print(t() - s)"
            seconds = float(subprocess.check_output([sys.executable, "-c", timed]))
            self.add("import", package, value=seconds)

    def kernel_loads(self, run: int) -> None:
        """One cold and one warm load of each launcher, so that a busy spell hits all alike."""
        launchers = [*LAUNCHERS, *self.ours[1:]]
        turns = [("cold", each) for each in launchers if each != NVCC or run < self.builds]
        turns += [("warm", each) for each in launchers]
        commands = [self.kernel_probe(each, run if state == "cold" else 0) for state, each in turns]
        with probes(commands) as started:
            for (state, launcher), probe in zip(turns, started, strict=True):
                self.add(f"kernel {state}", launcher, value=probe.ask("load", 0))
                if state == "cold" and launcher != NVCC:
                    self.add("kernel second", launcher, value=probe.ask("load", 1))

    def launches(self) -> None:
        contenders = [NVCC, *self.ours[1:]]
        # Each process times every launcher, and so needs nvcc's build.
        commands = [(self.variables(each, f"{NVCC}-0"), "kernel", NVCC) for each in contenders]
        with probes(commands) as started:
            for contender, probe in list(zip(contenders, started, strict=True)) * 2:
                found = probe.ask("launches", RUNS * BATCHES // 2)
                for name, costs in (
                    {OTHER: found["cubinet"]} if contender == OTHER else found
                ).items():
                    self.samples[f"launch/{name}"] += costs

    def cold_extension(self, name: str) -> None:
        runs = [(each, run) for run in range(RUNS) for each in self.ours]
        runs += [("torch", run) for run in range(self.builds)]
        with probes([self.extension_probe(name, *run) for run in runs]) as started:
            loaded = []
            for (builder, _), probe in zip(runs, started, strict=True):
                self.add("cold", name, builder, value=probe.ask("load")["seconds"])
                loaded.append(time.monotonic())
            if time.monotonic() - loaded[0] > IDLE_SECONDS:
                self.add("workers", name, value=started[0].ask("workers"))

    def warm_extension(self, name: str) -> None:
        self.make_bundle(name)
        builders = [*self.ours, "bundle", "torch"] * RUNS
        with probes([self.extension_probe(name, each, 0) for each in builders]) as started:
            turns = list(zip(builders, started, strict=True))
            for builder, probe in turns:
                loaded = probe.ask("load")
                self.add("warm", name, builder, value=loaded["seconds"])
                self.add("memory", name, builder, value=loaded["memory"])
            turns = [turn for turn in turns if turn[0] != "bundle"]
            for builder, probe in turns * BATCHES:
                for kind, cost in probe.ask("calls").items():
                    self.add("call", f"{name} by {kind}", builder, value=cost)
            for builder, probe in turns * 3:
                self.add("run", name, builder, value=probe.ask("kernel"))

    def take_all(self, path: Path, only: str | None) -> bool:
        """Saves after each step, goes on past a failure, and returns whether there was none."""
        steps = [self.build_side_by_side] * (self.builds == 0) + [self.imports]
        if only in (None, "kernel"):
            steps += [*(partial(self.kernel_loads, run) for run in range(RUNS)), self.launches]
        for name in (each for each in EXTENSIONS if only in (None, "extensions", each)):
            steps += [partial(self.cold_extension, name), partial(self.warm_extension, name)]
        failures = 0
        for step in steps:
            try:
                step()
            except ProbeError as error:
                print(error, file=sys.stderr)
                failures += 1
            path.write_text(
                json.dumps({"gpu": torch.cuda.get_device_name(), "samples": self.samples})
            )
        return failures == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("build/benchmarks"))
    parser.add_argument(
        "--builds", type=int, default=3, help="runs of each nvcc build; 0 is one of all at once"
    )
    parser.add_argument(
        "--only", choices=["kernel", "extensions", *EXTENSIONS], help="measure less"
    )
    parser.add_argument(
        "--against", type=Path, metavar="DIR", help="also measure the cubinet installed in DIR"
    )
    arguments = parser.parse_args()
    if not torch.cuda.is_available():
        sys.exit("This needs an NVIDIA GPU, and torch sees none.")
    arguments.out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        measurements = Measurements(Path(folder), arguments.builds, arguments.against)
        is_whole = measurements.take_all(arguments.out / "results.json", arguments.only)
    report.write(arguments.out / "results.json")
    sys.exit(not is_whole)


if __name__ == "__main__":
    main()
