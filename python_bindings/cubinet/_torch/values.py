"""torch's dtypes, devices and options, to and from the numbers of its C++ enums."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch

DTYPE_NAMES = [
    *("uint8", "int8", "int16", "int32", "int64", "float16", "float32", "float64"),
    *("complex32", "complex64", "complex128", "bool", "qint8", "quint8", "qint32", "bfloat16"),
    *("quint4x2", "quint2x4", "bits1x8", "bits2x4", "bits4x2", "bits8", "bits16"),
    *("float8_e5m2", "float8_e4m3fn", "float8_e5m2fnuz", "float8_e4m3fnuz"),
    *("uint16", "uint32", "uint64"),
    *(f"{stem}{bits}" for stem in ("uint", "int") for bits in range(1, 8)),
    *("float8_e8m0fnu", "float4_e2m1fn_x2"),
]
_LAYOUTS = [
    *("strided", "sparse_coo", "sparse_csr", "_mkldnn"),
    *("sparse_csc", "sparse_bsr", "sparse_bsc", "jagged"),
]
_DEVICE_TYPES = {"cpu": 0, "cuda": 1, "meta": 9}
MEMORY_FORMATS = (
    torch.contiguous_format,
    torch.preserve_format,
    torch.channels_last,
    torch.channels_last_3d,
)
DisableTorchFunction = torch._C.DisableTorchFunction


class Options(NamedTuple):
    """`TensorOptions`, with only the fields that were set."""

    keywords: dict[str, Any]
    requires_grad: bool = False


def make_dtype(number: int) -> torch.dtype:
    if number >= len(DTYPE_NAMES):
        raise RuntimeError("an undefined tensor has no dtype")
    dtype: torch.dtype = getattr(torch, DTYPE_NAMES[number])
    return dtype


def make_device(kind: int, index: int) -> torch.device:
    name = next((name for name, number in _DEVICE_TYPES.items() if number == kind), None)
    if name is None:
        raise RuntimeError("host code named a device other than cpu, cuda and meta")
    return torch.device(name) if index < 0 else torch.device(name, index)


def make_layout(number: int) -> object:
    return getattr(torch, _LAYOUTS[number])


def make_memory_format(number: int) -> torch.memory_format:
    return MEMORY_FORMATS[number]


def make_options(
    dtype: int,
    kind: int,
    index: int,
    requires_grad: int,
    pinned: int,
    memory_format: int,
    layout: int,
) -> Options:
    keywords: dict[str, Any] = {}
    if dtype >= 0:
        keywords["dtype"] = make_dtype(dtype)
    if kind >= 0:
        keywords["device"] = make_device(kind, index)
    if pinned > 0:
        keywords["pin_memory"] = True
    if memory_format >= 0:
        keywords["memory_format"] = make_memory_format(memory_format)
    if layout >= 0:
        keywords["layout"] = make_layout(layout)
    return Options(keywords, requires_grad > 0)


def read_dtype(dtype: object) -> tuple[int, int] | None:
    name = str(dtype).removeprefix("torch.") if isinstance(dtype, torch.dtype) else None
    return (0, DTYPE_NAMES.index(name)) if name in DTYPE_NAMES else None


def read_layout(layout: object) -> tuple[int, int] | None:
    is_layout = isinstance(layout, torch.layout)
    return (0, _LAYOUTS.index(str(layout).removeprefix("torch."))) if is_layout else None


def read_memory_format(given: object) -> tuple[int, int] | None:
    return (0, MEMORY_FORMATS.index(given)) if isinstance(given, torch.memory_format) else None


def read_device(device: object) -> tuple[int, int] | None:
    if not isinstance(device, torch.device) or device.type not in _DEVICE_TYPES:
        return None
    return _DEVICE_TYPES[device.type], -1 if device.index is None else device.index


_Description = tuple[int, int, int, int, int, int, Sequence[int], Sequence[int]]


def describe_tensor(tensor: torch.Tensor) -> _Description:
    """Its address, dtype, dtype again or -1 if it has no memory, device, layout, sizes, strides."""
    with DisableTorchFunction():
        return _describe(tensor)


def _describe(tensor: torch.Tensor) -> _Description:
    dtype, device = read_dtype(tensor.dtype), read_device(tensor.device)
    if dtype is None or device is None:
        raise TypeError(
            f"host code cannot take a {tensor.dtype} tensor on {tensor.device}.\n"
            "Pass one on the CPU or a CUDA GPU, viewed as an ordinary dtype."
        )
    layout = _LAYOUTS.index(str(tensor.layout).removeprefix("torch."))
    shape = tensor.shape, [0] * tensor.dim() if layout else tensor.stride()
    if _has_memory(tensor):
        return tensor.data_ptr(), dtype[1], dtype[1], *device, layout, *shape
    return 0, dtype[1], -1, *device, layout, *shape


def _has_memory(tensor: torch.Tensor) -> bool:
    try:
        return tensor.untyped_storage().device.type != "meta"
    except RuntimeError:  # it is sparse, or `vmap` or `grad` has wrapped it
        return False
