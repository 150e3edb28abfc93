"""Captures CUDA graphs."""

import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import torch

_CAPTURING = threading.Lock()  # torch allows one capture at a time


class GraphPool:
    """Its graphs share memory: run one at a time, and use its results before the next runs."""

    def __init__(self) -> None:
        self._memory = torch.cuda.graph_pool_handle()
        # cuBLAS has a workspace for each stream, and another pool's graphs may run beside these.
        self._stream = torch.cuda.Stream()

    @contextmanager
    def capture(self) -> Iterator[torch.cuda.CUDAGraph]:
        """Work that uses cuBLAS must have run once before."""
        graph = torch.cuda.CUDAGraph()
        with (
            _CAPTURING,
            _no_collection(),
            torch.cuda.graph(graph, self._memory, self._stream, capture_error_mode="thread_local"),
        ):
            yield graph


@contextmanager
def _no_collection() -> Iterator[None]:
    """Collecting an old graph would end a capture."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
