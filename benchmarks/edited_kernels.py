"""Compiling a kernel with CUB or CuTe again after each edit, beside cuda.core. Needs no GPU."""

import importlib.metadata
import itertools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable

import cuda.bindings.nvrtc
import cuda.core
import cuda.pathfinder

import cubinet

EDITS = 7
CUTLASS = importlib.metadata.distribution("nvidia-cutlass").locate_file(
    "cutlass_library/source/include"
)
WITH_CUB = """#include <cub/block/block_reduce.cuh>
extern "C" __global__ void sum(float* x) {
  using Reduce = cub::BlockReduce<float, 128>;
  __shared__ Reduce::TempStorage shared;
  x[0] = Reduce(shared).Sum(x[threadIdx.x]) + EDIT;
}"""
WITH_CUTE = """#include <cute/tensor.hpp>
extern "C" __global__ void sum(float* x) {
  auto rows = cute::make_tensor(cute::make_gmem_ptr(x), cute::Shape<cute::_128, cute::_2>());
  rows(threadIdx.x, 0) += rows(threadIdx.x, 1) + EDIT;
}"""
KERNELS = {"CUB": (WITH_CUB, []), "CuTe": (WITH_CUTE, [str(CUTLASS)])}


def with_cubinet(source: str, folders: list[str]) -> None:
    cubinet.compile_kernel(source, "sum", arch="sm_90", include_dirs=folders)


def with_cuda_core(source: str, folders: list[str]) -> None:
    cuda.bindings.nvrtc.nvrtcSetPCHHeapSize(1 << 30)  # CuTe does not fit in the default
    headers = cuda.pathfinder.find_nvidia_header_directory
    folders = [*folders, headers("cudart"), headers("cccl")]
    options = cuda.core.ProgramOptions(
        arch="sm_90",
        include_path=folders,
        pch=True,
        no_cache=True,
        device_as_default_execution_space=True,
    )
    cuda.core.Program(source, "c++", options).compile("cubin")


COMPILERS: dict[str, Callable[[str, list[str]], None]] = {
    "cubinet": with_cubinet,
    "cuda.core with pch=True": with_cuda_core,
}


def time_edits(library: str, compiler: str, *edits: str) -> list[float]:
    source, folders = KERNELS[library]
    times = []
    for edit in edits:
        start = time.perf_counter()
        COMPILERS[compiler](source.replace("EDIT", edit), folders)
        times.append(time.perf_counter() - start)
    return times


def in_a_new_process(folder: str, row: tuple[str, str], *edits: int) -> list[float]:
    command = [sys.executable, os.path.abspath(__file__), *row, *map(str, edits)]
    variables = {**os.environ, "CUBINET_CACHE_DIR": folder}
    return list(json.loads(subprocess.check_output(command, cwd=folder, env=variables)))


def main() -> None:
    print("| Library | Compiler | First, s | After an edit, s | The same in a new process, s |")
    print("|---|---|---|---|---|")
    for row in itertools.product(KERNELS, COMPILERS):
        with tempfile.TemporaryDirectory() as folder:
            first, *again = in_a_new_process(folder, row, *range(1 + EDITS))
            anew = [in_a_new_process(folder, row, -edit)[0] for edit in (1, 2, 3)]
        medians = f"{statistics.median(again):.2f} | {statistics.median(anew):.2f}"
        print(f"| {' | '.join(row)} | {first:.2f} | {medians} |")


if __name__ == "__main__":
    if sys.argv[1:]:
        print(json.dumps(time_edits(*sys.argv[1:])))
    else:
        main()
