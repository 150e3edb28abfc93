"""What host code asks of torch besides its operators. Each function's name is a request's.

Cached code calls these by name, so none may be removed or change its meaning.
"""

import ctypes
import math
import warnings
from types import SimpleNamespace
from typing import Any, NoReturn

import torch

from ._errors import UnsupportedError
from ._torch_values import MEMORY_FORMATS, Options, make_dtype

_LEGACY_STREAM = 1
_streams: dict[int, Any] = {}


def identity(value: object) -> object:
    return value


def attribute(tensor: torch.Tensor, name: str) -> object:
    found = getattr(tensor, name)
    return found() if callable(found) else found


def is_same(tensor: torch.Tensor, other: torch.Tensor) -> bool:
    return tensor is other


def is_contiguous(tensor: torch.Tensor, memory_format: torch.memory_format) -> bool:
    return tensor.is_contiguous(memory_format=memory_format)


def is_dense(tensor: torch.Tensor) -> bool:
    by_stride = sorted(range(tensor.dim()), key=tensor.stride, reverse=True)
    return tensor.permute(by_stride).is_contiguous()


def suggest_memory_format(tensor: torch.Tensor) -> int:
    return MEMORY_FORMATS.index(torch._prims_common.suggest_memory_format(tensor))


def index(tensor: torch.Tensor, indices: Any) -> torch.Tensor:
    return tensor[indices]


def index_put(tensor: torch.Tensor, indices: Any, values: Any) -> None:
    tensor[indices] = values


def tensor(values: Any, options: Options) -> torch.Tensor:
    return torch.tensor(
        values, **{"device": "cpu", **options.keywords}, requires_grad=options.requires_grad
    )


def from_blob(
    address: int, sizes: list[int], strides: list[int] | None, options: Options
) -> torch.Tensor:
    dtype = options.keywords.get("dtype", torch.get_default_dtype())
    place = options.keywords.get("device", torch.device("cpu"))
    if math.prod(sizes) == 0:
        return torch.empty(sizes, dtype=dtype, device=place)
    if strides is None:
        strides = [math.prod(sizes[axis + 1 :]) for axis in range(len(sizes))]
    last = sum((size - 1) * stride for size, stride in zip(sizes, strides, strict=True))
    length = (last + 1) * dtype.itemsize
    if place.type == "cuda":
        interface = {"shape": (length,), "typestr": "|u1", "data": (address, False), "version": 2}
        raw = torch.as_tensor(SimpleNamespace(__cuda_array_interface__=interface), device=place)
    else:
        raw = torch.frombuffer((ctypes.c_char * length).from_address(address), dtype=torch.uint8)
    return raw.view(dtype).as_strided(sizes, strides).requires_grad_(options.requires_grad)


def device(name: str) -> torch.device:
    return torch.device(name)


def default_dtype() -> torch.dtype:
    return torch.get_default_dtype()


def element_size(dtype: int) -> int:
    return make_dtype(dtype).itemsize


def is_deterministic() -> bool:
    return torch.are_deterministic_algorithms_enabled()


def allows_tf32() -> bool:
    return bool(torch.backends.cuda.matmul.allow_tf32)


def exchange_grad_mode(enabled: bool) -> bool:
    previous = torch.is_grad_enabled()
    torch.set_grad_enabled(enabled)
    return previous


def warn(message: str) -> None:
    warnings.warn(message, stacklevel=3)


def blas_handle() -> int:
    return int(torch.cuda.current_blas_handle())  # type: ignore[no-untyped-call]


def pooled_stream(urgent: bool, gpu: int) -> int:
    stream = torch.cuda.Stream(gpu, priority=-1 if urgent else 0)  # type: ignore[no-untyped-call]
    _streams[stream.cuda_stream] = stream
    return int(stream.cuda_stream)


def set_stream(handle: int, gpu: int) -> None:
    # torch's own object for a stream is kept, so that restoring it restores its identity too.
    current = torch.cuda.current_stream(gpu)
    _streams[current.cuda_stream] = current
    if handle == _LEGACY_STREAM:
        stream = torch.cuda.default_stream(gpu)
    else:
        stream = _streams.get(handle) or torch.cuda.ExternalStream(handle, gpu)  # type: ignore[no-untyped-call]
    with torch.cuda.device(gpu):
        torch.cuda.set_stream(stream)


def refuse_type(name: str) -> NoReturn:
    raise UnsupportedError(
        f"cubinet does not support passing {name} to or from Python.\n"
        "docs/compatibility.md lists what host code may use."
    )


# The wording of these is torch's where callers are known to match on it.


def refuse_data(defined: bool, has_memory: bool, wanted: str, found: str) -> NoReturn:
    if (wanted, found) == ("Int", "Long") and ctypes.sizeof(ctypes.c_long) == 4:
        found += ".\nOn Windows long has 32 bits: write int64_t in its place."
    if has_memory:
        raise RuntimeError(f"expected scalar type {wanted} but found {found}")
    kind = "a sparse or meta" if defined else "an undefined"
    raise RuntimeError(f"host code asked for the data pointer of {kind} tensor, which has none")


def refuse_axis(axis: int, dimensions: int) -> NoReturn:
    raise IndexError(
        "Dimension out of range (expected to be in range of "
        f"[{-dimensions}, {dimensions - 1}], but got {axis})"
    )


def refuse_dispatch(name: str, dtype: str) -> NoReturn:
    raise NotImplementedError(f"\"{name}\" not implemented for '{dtype}'")


def refuse_status(text: str) -> NoReturn:
    raise RuntimeError(f"CUDA error: {text}")
