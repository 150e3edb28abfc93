"""Tensors on memory that host code owns."""

import ctypes
import math
import weakref
from collections.abc import Callable
from typing import Any

import torch

from .values import Options


class _DeviceBytes:
    def __init__(self, address: int, length: int) -> None:
        interface = {"shape": (length,), "typestr": "|u1", "data": (address, False), "version": 2}
        self.__cuda_array_interface__ = interface


def from_blob(
    address: int,
    sizes: list[int],
    strides: list[int] | None,
    options: Options,
    run_deleter: Callable[[int, int], object] | None = None,
    deleter: int = 0,
) -> torch.Tensor:
    dtype = options.keywords.get("dtype", torch.get_default_dtype())
    place = options.keywords.get("device", torch.device("cpu"))
    if strides is None:
        strides = [math.prod(max(n, 1) for n in sizes[axis + 1 :]) for axis in range(len(sizes))]
    if math.prod(sizes) == 0:
        tensor = torch.empty_strided(sizes, strides, dtype=dtype, device=place)
        owner: Any = tensor
    else:
        last = sum((size - 1) * stride for size, stride in zip(sizes, strides, strict=True))
        length = (last + 1) * dtype.itemsize
        if place.type == "cuda":
            raw = torch.as_tensor(owner := _DeviceBytes(address, length), device=place)
        else:
            owner = (ctypes.c_char * length).from_address(address)
            raw = torch.frombuffer(owner, dtype=torch.uint8)
        tensor = raw.new_empty(0, dtype=dtype).set_(raw.untyped_storage(), 0, sizes, strides)
    if run_deleter is not None:
        weakref.finalize(owner, run_deleter, deleter, address).atexit = False
    return tensor.requires_grad_(options.requires_grad)
