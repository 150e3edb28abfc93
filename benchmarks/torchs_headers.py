"""An extension that needs torch's own headers, beside torch's build. Needs nvcc."""

import os
import tempfile
import time
from pathlib import Path
from typing import Any

import torch.utils.cpp_extension
from processes import caches_in

import cubinet.cpp_extension

HOST = """void scale(at::Tensor x);
at::Tensor f(at::Tensor x) {
  torch::nn::AvgPool1d pool(torch::nn::AvgPool1dOptions(EDIT));
  at::Tensor pooled = pool(x);
  scale(pooled);
  return pooled;
}"""
CUDA = """__global__ void k(float* x) { x[threadIdx.x] *= EDIT; }
void scale(at::Tensor x) { k<<<1, x.numel()>>>(x.data_ptr<float>()); }"""


def seconds(builder: Any, edit: int) -> float:
    sources = (each.replace("EDIT", str(edit)) for each in (HOST, CUDA))
    start = time.perf_counter()
    builder.load_inline(f"{builder.__name__.partition('.')[0]}_{edit}", *sources, functions="f")
    return time.perf_counter() - start


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(caches_in(Path(folder)), CUBINET_ARCH="sm_90", TORCH_CUDA_ARCH_LIST="9.0")
        first, later = (seconds(cubinet.cpp_extension, edit) for edit in (2, 3))
        theirs = seconds(torch.utils.cpp_extension, 3)
    print("| With the precompiling, s | A later extension, s | torch's build, s | Times sooner |")
    print(f"|---|---|---|---|\n| {first:.1f} | {later:.2f} | {theirs:.1f} | {theirs / later:.1f} |")


if __name__ == "__main__":
    main()
