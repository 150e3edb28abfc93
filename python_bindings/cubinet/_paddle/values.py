"""What src/paddle_framework.cpp asks. The numbers are those of Paddle's C++ enums."""

from functools import cache
from typing import Any

import paddle
from paddle.base import core

from .._core.errors import ArgumentError

_CPU, _GPU, _PINNED = 1, 2, 3


def is_tensor(given: object) -> bool:
    return isinstance(given, paddle.Tensor)


def describe_tensor(tensor: Any) -> tuple[int, int, int, int, int, int, list[int], list[int]]:
    """As torch's is described: the dtype comes twice, and the layout is always 0."""
    place = tensor.place
    kind = _CPU * place.is_cpu_place() or _GPU * place.is_gpu_place()
    kind = kind or _PINNED * place.is_cuda_pinned_place()
    if not kind or not tensor.is_dense():
        raise ArgumentError(
            "an operator got a tensor that it cannot read.\nPass a dense one, on the CPU or a GPU."
        )
    device = place.gpu_device_id() if kind == _GPU else 0
    address = tensor.data_ptr() if tensor._is_initialized() else 0
    dtype = int(tensor.dtype)
    return address, dtype, dtype, kind, device, 0, list(tensor.shape), tensor.strides


@cache
def make_dtype(number: int) -> Any:
    return core.DataType(number)


@cache
def make_place(kind: int, device: int) -> Any:
    if kind == _CPU:
        return paddle.CPUPlace()
    if kind not in (_GPU, _PINNED) or not paddle.is_compiled_with_cuda():
        raise ArgumentError(
            "an operator asked for a place that this Paddle lacks.\nInstall paddlepaddle-gpu."
        )
    return paddle.CUDAPlace(device) if kind == _GPU else paddle.CUDAPinnedPlace()


def current_stream(device: int) -> int:
    if not paddle.is_compiled_with_cuda():
        return 0
    return int(core._get_current_stream(device).cuda_stream)
