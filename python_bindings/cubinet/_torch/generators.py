"""What host code asks of torch's generators. Each function's name is a request's."""

from typing import Any

import torch

from .._core import _native


def default_generator(device: torch.device) -> object:
    if device.type == "cpu":
        return torch.default_generator
    torch.cuda.init()  # type: ignore[no-untyped-call]
    return torch.cuda.default_generators[device.index]


def ask_generator(generator: torch.Generator, name: str, *arguments: object) -> object:
    found = getattr(generator, name)
    return found(*arguments) if callable(found) else found


def advance_philox(generator: torch.Generator, increment: int) -> tuple[int, int]:
    """Its seed, and its offset before. An offset is always a multiple of 4."""
    offset = generator.get_offset()
    generator.set_offset(offset + (increment + 3) // 4 * 4)
    return generator.initial_seed(), offset


def philox_state(generator: Any, increment: int) -> tuple[bool, int, int, int]:
    if torch.cuda.is_current_stream_capturing():
        return True, *_native.philox_state(generator._cdata, increment)
    return False, *advance_philox(generator, increment), 0
