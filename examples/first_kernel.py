"""Loads a kernel cold and then from the cache, and runs it if there is a GPU."""

import os
import tempfile
import time
from pathlib import Path

import cubinet


def timed_load(label: str) -> cubinet.Kernel:
    start = time.perf_counter()
    kernel = cubinet.load_kernel(Path(__file__).with_name("saxpy.cu"), template_args=["float"])
    print(f"{label} load: {(time.perf_counter() - start) * 1000:.1f} ms")
    return kernel


def check(saxpy: cubinet.Kernel) -> None:
    import torch

    n = 1_000_000
    x, y = torch.rand(2, n, device="cuda")
    expected = 2.5 * x + y
    saxpy(2.5, x, y, n, grid=(n + 255) // 256, block=256)
    torch.testing.assert_close(y, expected)
    print(f"Launched on {torch.cuda.get_device_name()}; the result matches torch's.")


def main() -> None:
    has_gpu = True
    try:
        timed_load("Cold")
    except cubinet.NoDeviceError:
        print("No GPU here: compiling for sm_86, and not launching.")
        has_gpu = False
        os.environ["CUBINET_ARCH"] = "sm_86"
        timed_load("Cold")
    saxpy = timed_load("Cached")
    print(f"{saxpy.signature}: {saxpy.registers} registers; {cubinet.stats()}")
    if has_gpu:
        check(saxpy)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as empty_cache:
        os.environ["CUBINET_CACHE_DIR"] = empty_cache
        main()
