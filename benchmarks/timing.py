"""The two ways in which the smaller benchmarks take a time."""

import timeit
from collections.abc import Callable, Sequence
from statistics import median

import torch


def medians_in_turns(calls: Sequence[Callable[[], object]], batch: int) -> list[float]:
    """Each one's seconds on the host, over 60 batches that take turns and wait for no GPU."""
    finish = torch.cuda.synchronize if torch.cuda.is_available() else lambda: None
    timers = [timeit.Timer(call, finish) for call in calls]
    rounds = [[timer.timeit(batch) / batch for timer in timers] for _ in range(60)]
    return list(map(median, zip(*rounds, strict=True)))


def gpu_seconds(call: Callable[[], object]) -> float:
    """The median of 15 batches of 10, by CUDA events."""
    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    samples = []
    for _ in range(15):
        call()
        start.record()
        for _ in range(10):
            call()
        end.record()
        end.synchronize()
        samples.append(start.elapsed_time(end) / 1e4)
    return median(samples)
