"""A new process that starts CUDA, and then measures what it is asked, a line of JSON at a time."""

import json
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

import psutil
import torch
from extensions import EXTENSIONS, LARGE
from launchers import LAUNCHERS, floor, with_cubinet_on_cupy

BATCH = 300


def through_finish(work: Callable[[], object]) -> float:
    torch.cuda.synchronize()
    start = time.perf_counter()
    work()
    torch.cuda.synchronize()
    return time.perf_counter() - start


def repeated(call: Callable[..., object], *arguments: object) -> Callable[[int], None]:
    def many(count: int) -> None:
        for _ in range(count):
            call(*arguments)

    return many


def cost_of_a_call(many: Callable[[int], None]) -> float:
    """It does not wait for the GPU."""
    many(20)
    torch.cuda.synchronize()
    start = time.perf_counter()
    many(BATCH)
    seconds = time.perf_counter() - start
    torch.cuda.synchronize()
    return seconds / BATCH


class KernelProbe:
    def __init__(self, launcher: str):
        self.tensors = tuple(torch.rand(3, 32, device="cuda"))
        self.loader = LAUNCHERS[launcher](*self.tensors)

    def load(self, extra: int) -> float:
        seconds = through_finish(lambda: self.loader(extra)())
        a, b, total = (each.cpu() for each in self.tensors)
        torch.testing.assert_close(total, a + b + extra)
        return seconds

    def launches(self, batches: int) -> dict[str, list[float]]:
        """Every launcher's. Their batches take turns, so that drift hits all alike."""
        launchers = {**LAUNCHERS, "cubinet, CuPy arrays": with_cubinet_on_cupy}
        loops = {name: repeated(each(*self.tensors)(0)) for name, each in launchers.items()}
        loops["cuLaunchKernel from C"] = floor(*self.tensors)
        rounds = [list(map(cost_of_a_call, loops.values())) for _ in range(batches)]
        return dict(zip(loops, map(list, zip(*rounds, strict=True)), strict=True))


class ExtensionProbe:
    def __init__(self, name: str, builder: str, sources: str):
        import torch.utils.cpp_extension

        if builder != "torch":
            import cubinet.cpp_extension

            cubinet.patch_torch()
        self.extension, self.folder = (
            EXTENSIONS[name],
            Path(sources, "torch" if builder == "torch" else "cubinet"),
        )
        self.small = self.extension.arguments(1)
        # Neither build pays for loading torch's own kernels.
        torch.zeros(64, device="cuda")

    def load(self) -> dict[str, float]:
        def work() -> None:
            self.functions = self.extension.load(torch.utils.cpp_extension, self.folder)
            next(iter(self.functions.values()))(*self.small)

        before = psutil.Process().memory_info().rss
        seconds = through_finish(work)
        return {"seconds": seconds, "memory": psutil.Process().memory_info().rss - before}

    def calls(self) -> dict[str, float]:
        return {
            kind: cost_of_a_call(repeated(function, *self.small))
            for kind, function in self.functions.items()
        }

    def kernel(self) -> float:
        torch.manual_seed(0)
        many = repeated(next(iter(self.functions.values())), *self.extension.arguments(LARGE))
        start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        many(3)
        start.record()
        many(20)
        end.record()
        end.synchronize()
        return start.elapsed_time(end) / 20 / 1000

    def workers(self) -> int:
        return sum(each.status() != psutil.STATUS_ZOMBIE for each in psutil.Process().children())


def main() -> None:
    # Compilers print, so the answers get a descriptor of their own.
    with os.fdopen(os.dup(1), "w", buffering=1) as answers:
        os.dup2(2, 1)
        probe = {"kernel": KernelProbe, "extension": ExtensionProbe}[sys.argv[1]](*sys.argv[2:])
        torch.cuda.synchronize()
        print("null", file=answers)
        for method, *arguments in map(json.loads, sys.stdin):
            print(json.dumps(getattr(probe, method)(*arguments)), file=answers)


if __name__ == "__main__":
    main()
