"""Times calls that return before the GPU has finished."""

import statistics
import time
from collections.abc import Callable

import torch


def report_call_costs(
    calls: dict[str, Callable[[], object]], batches: int = 60, size: int = 300
) -> None:
    """Prints microseconds a call. The batches take turns, so that drift hits all alike."""
    samples: dict[str, list[float]] = {name: [] for name in calls}
    for _ in range(batches + 1):
        for name, call in calls.items():
            torch.cuda.synchronize()
            start = time.perf_counter()
            for _ in range(size):
                call()
            samples[name].append((time.perf_counter() - start) / size * 1e6)
    for name, (_warm_up, *times) in samples.items():
        low, median, high = statistics.quantiles(times)
        print(f"{name:44} {median:7.2f} us a call (quartiles {low:.2f} to {high:.2f})")
