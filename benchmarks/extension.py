"""Loading and calling `rwkv`'s wkv_cuda, beside torch's own build. Needs a GPU, nvcc and ninja."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from importlib.metadata import distribution

import torch
import torch.utils.cpp_extension
from timing import report_call_costs

import cubinet.cpp_extension

BUILDERS = {"cubinet": cubinet.cpp_extension.load, "torch": torch.utils.cpp_extension.load}
COLD_RUNS = {"cubinet": 5, "torch": 1}


def measure(builder: str, with_calls: bool) -> None:
    """In a new process: prints the seconds from the load through the first finished launch."""
    folder = distribution("rwkv").locate_file("rwkv/cuda")
    files = [f"{folder}/{name}" for name in ("wrapper.cpp", "operators.cu", "gemm_fp16_cublas.cpp")]
    arguments = 1, 1, 32, *torch.rand(8, 32, device="cuda")
    torch.cuda.synchronize()
    start = time.perf_counter()
    module = BUILDERS[builder](
        "wkv_cuda",
        files,
        extra_cuda_cflags=["--use_fast_math", "-O3", "--extra-device-vectorization"],
    )
    module.wkv_forward(*arguments)
    torch.cuda.synchronize()
    print(time.perf_counter() - start)
    if with_calls:
        operator = torch.ops.rwkv.wkv_forward
        report_call_costs(
            {
                f"{builder}, by pybind11": lambda: module.wkv_forward(*arguments),
                f"{builder}, by torch.ops": lambda: operator(*arguments),
            }
        )


def in_new_process(cache: str, *arguments: str) -> list[str]:
    names = ("CUBINET_CACHE_DIR", "TORCH_EXTENSIONS_DIR", "CUDA_CACHE_PATH")
    variables = {**os.environ, **dict.fromkeys(names, cache)}
    return subprocess.check_output(
        [sys.executable, __file__, *arguments], env=variables, text=True
    ).splitlines()


def main() -> None:
    print(torch.cuda.get_device_name())
    for builder, runs in COLD_RUNS.items():
        with tempfile.TemporaryDirectory() as folder:
            cold = [float(in_new_process(f"{folder}/{run}", builder)[0]) for run in range(runs)]
            warm, *calls = in_new_process(f"{folder}/0", builder, "calls")
        spread = f"{min(cold):.3f} to {max(cold):.3f} in {runs} runs"
        print(f"{builder}: cold {statistics.median(cold):.3f} s ({spread})")
        print(f"{builder}: warm {float(warm) * 1000:.1f} ms", *calls, sep="\n")


if __name__ == "__main__":
    if len(sys.argv) > 1:
        measure(sys.argv[1], with_calls=len(sys.argv) > 2)
    else:
        main()
