"""`autotune` beside Triton's autotuner, and the bandwidth of examples/rmsnorm. It needs a GPU."""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import torch
import triton
import triton.language as tl
from processes import caches_in
from timing import gpu_seconds, medians_in_turns

import cubinet

CONFIGS = [
    {"THREADS": threads, "ITEMS": items}
    for threads in (64, 128, 256, 512)
    for items in (1, 2, 4, 8)
]
SOURCE = """
__global__ void add(const float* x, float* y, int n) {
  for (int i = 0; i < ITEMS; ++i) {
    const int at = (blockIdx.x * ITEMS + i) * THREADS + threadIdx.x;
    if (at < n) y[at] += x[at];
  }
}"""


@triton.jit
def add(x, y, n, TILE: tl.constexpr):
    at = tl.program_id(0) * TILE + tl.arange(0, TILE)
    tl.store(y + at, tl.load(y + at, at < n) + tl.load(x + at, at < n), at < n)


def with_triton() -> Callable[..., object]:
    configs = [
        triton.Config({"TILE": each["THREADS"] * each["ITEMS"]}, each["THREADS"] // 32)
        for each in CONFIGS
    ]
    tuned = triton.autotune(configs, ["n"], restore_value=["y"])(add)
    return lambda x, y, n: tuned[lambda config: (-(-n // config["TILE"]),)](x, y, n)


def with_cubinet() -> Callable[..., object]:
    return cubinet.autotune(
        SOURCE,
        configs=CONFIGS,
        key=lambda x, y, n: n,
        grid=lambda config, x, y, n: -(-n // (config["THREADS"] * config["ITEMS"])),
        block=lambda config, *_: config["THREADS"],
    )


def compare_tuners() -> None:
    x, rows = torch.rand(2**24, device="cuda"), []
    # Triton builds its launcher with a C compiler once. That is no part of tuning.
    add[1,](x, x.clone(), 0, 16)
    tuners = [with_cubinet(), with_triton()]
    for tuned in tuners:
        y, seconds = x.clone(), []
        for n in (len(x), 4096):
            torch.cuda.synchronize()
            start = time.perf_counter()
            tuned(x, y, n)
            torch.cuda.synchronize()
            seconds.append(time.perf_counter() - start)
        assert torch.equal(y[4096:], 2 * x[4096:])
        rows.append([*seconds, gpu_seconds(lambda tuned=tuned, y=y: tuned(x, y, len(x))) * 1e6])
    launches = medians_in_turns([lambda each=each: each(x, y, 4096) for each in tuners], 300)
    print("| Tuner | Tuning cold, s | Another key, s | The winner's run, µs | A tuned launch, µs |")
    print("|---|---|---|---|---|")
    for name, row, launch in zip(("cubinet", "Triton"), rows, launches, strict=True):
        print(f"| {name} |", *(f"{each:.3g} |" for each in (*row, launch * 1e6)))


def measure_rmsnorm() -> None:
    sys.path.append(str(Path(__file__).parents[1] / "examples/rmsnorm"))
    from rmsnorm import rms_norm

    print("\n| Share of a copy's bandwidth | Forward | Backward |\n|---|---|---|")
    for dtype in (torch.float32, torch.float16, torch.bfloat16):
        # With fewer rows, a slow host may take longer over a backward than the GPU does.
        x, dy = (torch.randn(262144, 4096, device="cuda", dtype=dtype) for _ in range(2))
        inputs = x.requires_grad_(), torch.ones_like(x[0]).requires_grad_()
        y = rms_norm(*inputs)
        copy = gpu_seconds(dy.clone)
        forward = gpu_seconds(lambda inputs=inputs: rms_norm(*inputs))
        backward = gpu_seconds(
            lambda all=(y, inputs, dy): torch.autograd.grad(*all, retain_graph=True)
        )
        print(f"| {dtype} | {copy / forward:.0%} | {1.5 * copy / backward:.0%} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(caches_in(Path(folder)))
        compare_tuners()
        measure_rmsnorm()
