"""Thrust's algorithms on 20 million items, beside torch's build. Needs a GPU and nvcc."""

import os
import statistics
import tempfile
import time
from typing import Any

import torch
import torch.utils.cpp_extension

import cubinet.cpp_extension

COUNT, RUNS = 20_000_000, 9
CALLS = {
    "sort": "thrust::sort(thrust::device, first, last)",
    "scan": "thrust::inclusive_scan(thrust::device, first, last, first)",
    "unique": "thrust::unique(thrust::device, first, last)",
}
HEADERS = "".join(f"#include <thrust/{name}.h>\n" for name in ("execution_policy", *CALLS))
FUNCTION = """void run_{}(int64_t address, int64_t count) {{
  int *first = reinterpret_cast<int*>(address), *last = first + count;
  {};
}}"""


def build(builder: Any) -> Any:
    declarations = "".join(f"void run_{name}(int64_t, int64_t);" for name in CALLS)
    return builder.load_inline(
        builder.__name__.replace(".", "_"),
        "#include <pybind11/pybind11.h>\n" + declarations,
        HEADERS + "".join(FUNCTION.format(*each) for each in CALLS.items()),
        functions=[f"run_{name}" for name in CALLS],
        extra_cuda_cflags=["-O3"],
        no_implicit_headers=True,
        with_pytorch_error_handling=False,
    )


def seconds(function: Any, items: torch.Tensor) -> float:
    torch.cuda.synchronize()
    start = time.perf_counter()
    function(items.data_ptr(), COUNT)
    torch.cuda.synchronize()
    return time.perf_counter() - start


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(CUBINET_CACHE_DIR=folder, TORCH_EXTENSIONS_DIR=folder)
        modules = [build(cubinet.cpp_extension), build(torch.utils.cpp_extension)]
        given = torch.randint(100, (COUNT,), dtype=torch.int32, device="cuda")
        print("| Algorithm | cubinet, ms | torch's build, ms | Ratio |\n|---|---|---|---|")
        for name in CALLS:
            rounds = []
            for _ in range(1 + RUNS):
                copies = [given.clone() for _ in modules]
                functions = [getattr(module, f"run_{name}") for module in modules]
                rounds.append(list(map(seconds, functions, copies)))
                assert torch.equal(*copies)
            ours, theirs = (statistics.median(each[1:]) for each in zip(*rounds, strict=True))
            print(f"| {name} | {ours * 1e3:.2f} | {theirs * 1e3:.2f} | {ours / theirs:.2f} |")


if __name__ == "__main__":
    main()
