"""Compiling a kernel that includes CUB again after each edit, beside cuda.core. Needs no GPU."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable

import cuda.core
import cuda.pathfinder

import cubinet

EDITS = 7
SOURCE = """#include <cub/block/block_reduce.cuh>
extern "C" __global__ void sum(float* x) {
  using Reduce = cub::BlockReduce<float, 128>;
  __shared__ Reduce::TempStorage shared;
  x[0] = Reduce(shared).Sum(x[threadIdx.x]) + EDIT;
}"""


def with_cubinet(source: str) -> None:
    cubinet.compile_kernel(source, "sum", arch="sm_90")


def with_cuda_core(source: str) -> None:
    headers = cuda.pathfinder.find_nvidia_header_directory
    folders = [headers("cudart"), headers("cccl")]
    options = cuda.core.ProgramOptions(arch="sm_90", include_path=folders, pch=True, no_cache=True)
    cuda.core.Program(source, "c++", options).compile("cubin")


COMPILERS: dict[str, Callable[[str], None]] = {
    "cubinet": with_cubinet,
    "cuda.core with pch=True": with_cuda_core,
}


def time_edits(compiler: str, edits: list[str]) -> list[float]:
    times = []
    for edit in edits:
        start = time.perf_counter()
        COMPILERS[compiler](SOURCE.replace("EDIT", edit))
        times.append(time.perf_counter() - start)
    return times


def in_a_new_process(folder: str, compiler: str, *edits: int) -> list[float]:
    command = [sys.executable, os.path.abspath(__file__), compiler, *map(str, edits)]
    variables = {**os.environ, "CUBINET_CACHE_DIR": folder}
    return list(json.loads(subprocess.check_output(command, cwd=folder, env=variables)))


def main() -> None:
    print("| Compiler | The first time, s | After an edit, s | After one, in a new process, s |")
    print("|---|---|---|---|")
    for compiler in COMPILERS:
        with tempfile.TemporaryDirectory() as folder:
            first, *again = in_a_new_process(folder, compiler, *range(1 + EDITS))
            anew = [in_a_new_process(folder, compiler, -edit)[0] for edit in (1, 2, 3)]
        medians = f"{statistics.median(again):.2f} | {statistics.median(anew):.2f}"
        print(f"| {compiler} | {first:.2f} | {medians} |")


if __name__ == "__main__":
    if sys.argv[1:]:
        print(json.dumps(time_edits(sys.argv[1], sys.argv[2:])))
    else:
        main()
