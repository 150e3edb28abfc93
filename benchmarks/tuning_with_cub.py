"""`autotune` over 16 configurations of a kernel that includes CUB. It needs a GPU."""

import os
import tempfile
import time
from pathlib import Path

import torch
from processes import caches_in

import cubinet

CONFIGS = [
    {"THREADS": threads, "ITEMS": items}
    for threads in (64, 128, 256, 512)
    for items in (1, 2, 4, 8)
]
SOURCE = """#include <cub/block/block_reduce.cuh>
__global__ void sum(const float* x, float* total) {
  using Reduce = cub::BlockReduce<float, THREADS>;
  __shared__ Reduce::TempStorage shared;
  float own = 0;
  for (int i = 0; i < ITEMS; ++i) own += x[(blockIdx.x * ITEMS + i) * THREADS + threadIdx.x];
  own = Reduce(shared).Sum(own);
  if (threadIdx.x == 0) atomicAdd(total, own * EDIT);
}"""


def seconds(edit: int) -> float:
    x, total = torch.ones(2**20, device="cuda"), torch.zeros(1, device="cuda")
    start = time.perf_counter()
    cubinet.autotune(
        SOURCE.replace("EDIT", str(edit)),
        configs=CONFIGS,
        key=lambda x, total: len(x),
        grid=lambda config, x, total: len(x) // (config["THREADS"] * config["ITEMS"]),
        block=lambda config, *_: config["THREADS"],
    )(x, total)
    assert total.item() == edit * len(x)
    return time.perf_counter() - start


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(caches_in(Path(folder)))
        print("| Cold, s | After an edit, s | After another, s |\n|---|---|---|")
        print("|", *(f"{seconds(edit):.2f} |" for edit in (1, 2, 3)))
