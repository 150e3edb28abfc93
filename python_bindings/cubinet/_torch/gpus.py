"""torch's current GPU, as its own guard sets it, and its release of CUDA.

A guard that returns to a GPU with no context only notes that GPU, so torch's may differ from the
driver's. Until torch starts CUDA, it has none of its own.
"""

from typing import Any

import torch

_cuda: Any = torch.cuda


def current() -> int | None:
    return int(_cuda.current_device()) if _cuda.is_initialized() else None


def set_current(gpu: int) -> None:
    if _cuda.is_initialized():
        _cuda._exchange_device(gpu)


def restore(gpu: int) -> None:
    if _cuda.is_initialized():
        _cuda._maybe_exchange_device(gpu)


def cuda_release() -> int | None:
    return int(torch.version.cuda.partition(".")[0]) if torch.version.cuda else None
