"""Starts probes. Several start at once, since that is slow, and are then asked one at a time."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

CACHES = (
    *("CUBINET_CACHE_DIR", "TORCH_EXTENSIONS_DIR", "CUDA_CACHE_PATH"),
    *("CUPY_CACHE_DIR", "TRITON_CACHE_DIR", "TVM_FFI_CACHE_DIR"),
)


def caches_in(folder: Path) -> dict[str, str]:
    return {name: str(folder / name) for name in CACHES}


class ProbeError(Exception):
    pass


class Probe:
    def __init__(self, variables: dict[str, str], *arguments: str):
        self._log = tempfile.TemporaryFile("w+")  # noqa: SIM115
        self.process = subprocess.Popen(
            [sys.executable, Path(__file__).with_name("probe.py"), *arguments],
            env={**os.environ, **variables},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            text=True,
        )

    def send(self, *question: object) -> None:
        print(json.dumps(question), file=self.process.stdin, flush=True)

    def answer(self) -> Any:
        if line := self.process.stdout.readline():
            return json.loads(line)
        self._log.seek(0)
        raise ProbeError(f"{self.process.args[2:]} failed:\n{self._log.read()[-1500:]}")

    def ask(self, *question: object) -> Any:
        self.send(*question)
        return self.answer()


@contextmanager
def probes(commands: list[tuple[Any, ...]]) -> Iterator[list[Probe]]:
    """Each command is the probe's variables, and then its arguments."""
    started = [Probe(*command) for command in commands]
    try:
        for probe in started:
            probe.answer()
        yield started
    finally:
        for probe in started:
            probe.process.kill()
        for probe in started:
            probe.process.wait()
