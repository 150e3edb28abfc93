"""Launching one, or all, of a file's many kernels, beside compiling them together. Needs a GPU."""

import os
import tempfile
import time

from cubinet.cpp_extension import load_inline

COUNTS = (50, 63, 64, 500, 2000)


def seconds(count: int, launched: int, kernels: str) -> float:
    """From a cold load through the first launch of so many kernels."""
    bodies = "".join(f"__global__ void k{n}(int* x) {{ if (x) *x = {n}; }}\n" for n in range(count))
    listed = ", ".join(f"k{n}" for n in range(count))
    launcher = f"""void (*const table[])(int*) = {{{listed}}};
    void f(int count) {{ for (int n = 0; n < count; ++n) table[n]<<<1, 1>>>(nullptr); }}"""
    with tempfile.TemporaryDirectory() as cache:
        os.environ.update(CUBINET_CACHE_DIR=cache, CUBINET_KERNELS=kernels)
        start = time.perf_counter()
        name = f"many_{count}_{launched}_{kernels}"
        load_inline(name, "void f(int);", bodies + launcher, functions="f").f(launched)
        return time.perf_counter() - start


def main() -> None:
    seconds(2, 2, "")
    print("| Kernels | Together, s | Each at its launch, s | Ratio | Only one launched, s |")
    print("|---|---|---|---|---|")
    print(f"| 1 | | | | {seconds(1, 1, ''):.2f} |")
    for count in COUNTS:
        together, each, one = (
            seconds(count, *how) for how in ((count, "all"), (count, ""), (1, ""))
        )
        print(f"| {count} | {together:.2f} | {each:.2f} | {each / together:.2f} | {one:.2f} |")


if __name__ == "__main__":
    main()
