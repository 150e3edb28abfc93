"""Launching one, or all, of a file's many kernels, beside compiling them together. Needs a GPU."""

import os
import tempfile
import time

from cubinet.cpp_extension import load_inline

COUNTS = (1, 50, 63, 64, 500, 2000)


def seconds(count: int, launched: int, kernels: str) -> tuple[float, float]:
    """For a cold load, and then for the first launch of so many kernels."""
    bodies = "".join(f"__global__ void k{n}(int* x) {{ if (x) *x = {n}; }}\n" for n in range(count))
    listed = ", ".join(f"k{n}" for n in range(count))
    launcher = f"""void (*const table[])(int*) = {{{listed}}};
    void f(int count) {{ for (int n = 0; n < count; ++n) table[n]<<<1, 1>>>(nullptr); }}"""
    with tempfile.TemporaryDirectory() as cache:
        os.environ.update(CUBINET_CACHE_DIR=cache, CUBINET_KERNELS=kernels)
        start = time.perf_counter()
        name = f"many_{count}_{launched}_{kernels}"
        module = load_inline(name, "void f(int);", bodies + launcher, functions="f")
        loaded = time.perf_counter()
        module.f(launched)
        return loaded - start, time.perf_counter() - loaded


def main() -> None:
    seconds(2, 2, "")
    print("| Kernels | Together, s | Each at its launch, s | Ratio | The load, s | One launch, s |")
    print("|---|---|---|---|---|---|")
    for count in COUNTS:
        together, each = (sum(seconds(count, count, kernels)) for kernels in ("all", ""))
        load, launch = seconds(count, 1, "")
        figures = together, each, each / together, load, launch
        print(f"| {count} |", *(f"{figure:.2f} |" for figure in figures))


if __name__ == "__main__":
    main()
