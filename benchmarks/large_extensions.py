"""Times large packages from `cubinet install` to a finished forward and backward, all caches empty.

scripts/corpus downloads them. With no GPU, kernels are compiled for sm_90 and launched on the
tests' recording driver, which scripts/test builds.
"""

import argparse
import contextlib
import importlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec, module_from_spec
from itertools import pairwise
from pathlib import Path
from typing import Any

import psutil
import torch
from processes import caches_in

ROOT = Path(__file__).parents[1]
Zeros = Callable[..., torch.Tensor]


def attention(extension: Any, zeros: Zeros) -> Iterator[object]:
    q, k, v, out, seed, *gradients = (zeros(2, 256, 4, 64, dtype=torch.float16) for _ in range(8))
    causal = (0.0, 0.125, True, -1, -1, 0.0, False, None)
    yield extension.fwd(q, k, v, out, None, *causal)
    yield extension.bwd(seed, q, k, v, out, zeros(2, 4, 256), *gradients, None, *causal, None)


def scan(extension: Any, zeros: Zeros) -> Iterator[object]:
    u, delta, seed = (zeros(2, 48, 300) for _ in range(3))
    inputs = u, delta, zeros(48, 16), zeros(2, 1, 16, 300), zeros(2, 1, 16, 300), None, None, None
    yield extension.fwd(*inputs, True)
    yield extension.bwd(*inputs, seed, None, None, None, True, False)


def convolution(extension: Any, zeros: Zeros) -> Iterator[object]:
    (x, out, seed, dx), weight = (zeros(2, 64, 152) for _ in range(4)), zeros(64, 4)
    yield extension.causal_conv1d_fwd(x, weight, None, None, None, out, None, True)
    yield extension.causal_conv1d_bwd(
        x, weight, None, seed, None, None, None, dx, zeros(64, 4), None, None, True
    )


def boxes(extension: Any, zeros: Zeros) -> Iterator[object]:
    yield extension.bbox_overlaps(zeros(9, 4), zeros(7, 4), zeros(9, 7), 0, False, 0)


def scatter(extension: Any, zeros: Zeros) -> Iterator[object]:
    yield extension.segment_max_csr(zeros(70), zeros(11, dtype=torch.int64))


PACKAGES = {
    "flash_attn": ("flash_attn_2_cuda", attention),
    "mamba_ssm": ("selective_scan_cuda", scan),
    "causal_conv1d": ("causal_conv1d_cuda", convolution),
    "mmcv": ("mmcv._ext", boxes),
    "torch_scatter": ("torch_scatter", scatter),
}


def use(package: str) -> None:
    """Prints the seconds of the import, the forward and any backward."""
    zeros: Zeros = partial(torch.zeros, device="cuda")
    finish = torch.cuda.synchronize
    if "CUBINET_ARCH" in os.environ:
        sys.path.append(str(ROOT / "tests/support"))
        importlib.import_module("recording").Driver()
        zeros, finish = importlib.import_module("pretending").make_zeros(setattr), lambda *_: None
    zeros(1)
    name, steps = PACKAGES[package]
    if "." in name:  # the package itself imports much that the extension does not need
        sys.modules[package] = module_from_spec(find_spec(package))
    times = [time.perf_counter()]
    extension = importlib.import_module(name)
    times.append(time.perf_counter())
    for _ in steps(extension, zeros):
        finish()
        times.append(time.perf_counter())
    print(*(after - before for before, after in pairwise(times)), *["nan"] * (4 - len(times)))


def watch(command: list[Any], variables: dict[str, str]) -> tuple[float, float, str]:
    """Its seconds, the most GB that any one of its processes held, and what it printed."""
    start, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile("w+") as output:
        process = psutil.Popen([sys.executable, *command], env=variables, stdout=output)
        while process.poll() is None:
            with contextlib.suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, *(each.memory_info().rss for each in family))
            time.sleep(0.1)
        if process.returncode != 0:
            raise subprocess.CalledProcessError(process.returncode, command)
        output.seek(0)
        return time.perf_counter() - start, peak / 1e9, output.read()


def measure(package: str, archive: Path, folder: Path, by_torch: bool) -> None:
    shutil.unpack_archive(archive, folder / "project")
    (project,) = (folder / "project").iterdir()
    paths = [str(folder / "site"), *filter(None, [os.environ.get("PYTHONPATH")])]
    variables = {**os.environ, **caches_in(folder), "PYTHONPATH": os.pathsep.join(paths)}
    variables.pop("CUBINET_ARCH", None)
    if not torch.cuda.is_available():
        variables["CUBINET_ARCH"] = "sm_90"
    words = ["install", project, "--no-deps", "--no-index", f"--target={folder / 'site'}"]
    command = ["pip", *words, "--no-build-isolation"] if by_torch else ["cubinet", *words]
    installing, install_peak, _ = watch(["-m", *command], variables)
    using, use_peak, printed = watch([__file__, "--use", package], variables)
    figures = [installing, *map(float, printed.split()), installing + using, install_peak, use_peak]
    print(f"| {package} |", *(f"{each:.3g} |".removeprefix("nan") for each in figures), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--archives", type=Path, default=ROOT / "build/corpus")
    parser.add_argument("--only", choices=PACKAGES, nargs="+", default=PACKAGES)
    parser.add_argument("--torch", action="store_true", help="time torch's build, with nvcc")
    parser.add_argument("--use", choices=PACKAGES, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.use:
        return use(arguments.use)
    print("| Package | Install, s | Import, s | Forward, s | Backward, s | In all, s", end=" ")
    print("| Largest process: installing, GB | Launching, GB |\n" + "|---" * 8 + "|")
    for package in arguments.only:
        archive = next(arguments.archives.glob(f"{package}-*"), None)
        if archive is None:
            sys.exit(f"{package} is not in {arguments.archives}. Run scripts/corpus.")
        with tempfile.TemporaryDirectory() as folder:
            measure(package, archive, Path(folder), arguments.torch)


if __name__ == "__main__":
    main()
