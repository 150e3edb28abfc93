"""What host code asks of torch besides its operators. runtime/stand_ins/requests.h lists it."""

import ctypes
import warnings
from functools import cache
from operator import attrgetter
from typing import Any, NoReturn

import torch

from .._core.errors import UnsupportedError
from .values import MEMORY_FORMATS, Options, make_dtype

_LEGACY_STREAM = 1
_streams: dict[int, Any] = {}


def identity(value: object) -> object:
    return value


def attribute(tensor: torch.Tensor, name: str) -> object:
    # Through the base class, since C++ would not see a subclass's overrides.
    found = getattr(torch.Tensor, name).__get__(tensor)
    return found() if callable(found) else found


def is_contiguous(tensor: torch.Tensor, memory_format: torch.memory_format) -> bool:
    return tensor.is_contiguous(memory_format=memory_format)


def is_dense(tensor: torch.Tensor) -> bool:
    by_stride = sorted(range(tensor.dim()), key=tensor.stride, reverse=True)
    return tensor.permute(by_stride).is_contiguous()


def suggest_memory_format(tensor: torch.Tensor) -> int:
    return MEMORY_FORMATS.index(torch._prims_common.suggest_memory_format(tensor))


def index(tensor: torch.Tensor, indices: Any) -> torch.Tensor:
    return torch.Tensor.__getitem__(tensor, tuple(indices))


def index_put(tensor: torch.Tensor, indices: Any, values: Any) -> None:
    torch.Tensor.__setitem__(tensor, tuple(indices), values)


def tensor_of(values: object, own: torch.dtype, options: Options) -> torch.Tensor:
    """`values` is a number, a tuple for a range of them, or a list for braces."""
    usual = own
    if own in (torch.float32, torch.float64):
        usual = torch.get_default_dtype()
    elif not (own.is_floating_point or own.is_complex) and own.itemsize >= 4:
        usual = torch.int64
    dtype = options.keywords.get("dtype", usual)

    def copy(item: Any) -> torch.Tensor:
        if isinstance(item, tuple) or item == []:
            return torch.tensor(item, dtype=own, device="cpu").to(dtype)
        if isinstance(item, list):
            return torch.stack([copy(each) for each in item])
        return torch.scalar_tensor(item, dtype=dtype, device="cpu")

    made = copy(values).to(options.keywords.get("device", "cpu"))
    made = made.pin_memory() if options.keywords.get("pin_memory") else made
    return made.requires_grad_(options.requires_grad)


def format_tensor(tensor: torch.Tensor | None) -> object:
    return "[ Tensor (undefined) ]" if tensor is None else _formatter().show(tensor)


@cache
def _formatter() -> Any:
    """TorchScript prints a tensor with libtorch's `<<`."""
    return torch._C.CompilationUnit("def show(tensor):\n  return str(tensor)\n")


def storage(tensor: torch.Tensor) -> object:
    return tensor.untyped_storage()


def ask_storage(tensor: torch.Tensor, name: str) -> object:
    found = getattr(tensor.untyped_storage(), name)
    return found() if callable(found) else found


def has_storage(tensor: torch.Tensor) -> bool:
    return bool(torch._C._has_storage(tensor))


def is_alias_of(tensor: torch.Tensor, other: torch.Tensor) -> bool:
    return bool(tensor.untyped_storage()._cdata == other.untyped_storage()._cdata)


def run_torch(path: str, *arguments: object) -> object:
    """Calls, or else reads, what torch has under a name such as `cuda.empty_cache`."""
    found = attrgetter(path)(torch)
    return found(*arguments) if callable(found) else found


def run_functional(name: str, keywords: dict[str, object], *arguments: object) -> object:
    return getattr(torch.nn.functional, name)(*arguments, **keywords)


def stream(handle: int, gpu: int) -> object:
    current = torch.cuda.current_stream(gpu)
    # torch's own object for a stream is kept, so that restoring it restores its identity too.
    _streams[current.cuda_stream] = current
    if handle in (0, _LEGACY_STREAM):
        return torch.cuda.default_stream(gpu)
    return _streams.get(handle) or torch.cuda.ExternalStream(handle, gpu)  # type: ignore[no-untyped-call]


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


def alert_not_deterministic(caller: str) -> None:
    if is_deterministic():
        torch._prims_common.alert_not_deterministic(caller)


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
    wanted: Any = stream(handle, gpu)
    with torch.cuda.device(gpu):
        torch.cuda.set_stream(wanted)


def refuse_type(name: str) -> NoReturn:
    raise UnsupportedError(
        f"cubinet does not support passing {name} to or from Python.\n"
        "This is a gap in cubinet, not a mistake in the source."
    )


# The wording of these is torch's where callers are known to match on it.


def refuse_data(defined: bool, has_memory: bool, wanted: str, found: str) -> NoReturn:
    if (wanted, found) == ("Int", "Long") and ctypes.sizeof(ctypes.c_long) == 4:
        found += ".\nOn Windows long has 32 bits: write int64_t in its place."
    if has_memory:
        raise RuntimeError(f"expected scalar type {wanted} but found {found}")
    kind = "a vmapped, sparse or meta" if defined else "an undefined"
    raise RuntimeError(f"host code asked for the data pointer of {kind} tensor, which has none")


def refuse_conversion(dtype: int) -> NoReturn:
    raise RuntimeError(f"value cannot be converted to type {make_dtype(dtype)} without overflow")


def refuse_axis(axis: int, dimensions: int) -> NoReturn:
    if dimensions == 0:
        raise IndexError(f"Dimension specified as {axis} but tensor has no dimensions")
    raise IndexError(
        "Dimension out of range (expected to be in range of "
        f"[{-dimensions}, {dimensions - 1}], but got {axis})"
    )


def refuse_dispatch(name: str, dtype: str) -> NoReturn:
    raise NotImplementedError(f"\"{name}\" not implemented for '{dtype}'")


def refuse_status(text: str) -> NoReturn:
    raise RuntimeError(f"CUDA error: {text}")
