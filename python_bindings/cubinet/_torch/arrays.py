"""What pybind11's `array_t` and `buffer` ask of NumPy. Each public function's name is a request's.

A kind is `buffer`, `dtype`, `array`, or `array:` and three letters: the element's format, the
order, and `!` if a cast may lose something.
"""

import ctypes
from typing import Any

import numpy as np


def is_kind(kind: str, given: Any) -> bool:
    if kind == "buffer":
        try:
            memoryview(given).release()
        except (TypeError, ValueError):
            return False
        return True
    if kind == "dtype":
        return isinstance(given, np.dtype)
    if not isinstance(given, np.ndarray) or kind == "array":
        return isinstance(given, np.ndarray)
    element, order, _ = list(kind.removeprefix("array:"))
    return given.dtype == element and (order == "K" or given.flags[order])  # type: ignore[index]


def python_as_array(kind: str, given: Any) -> Any:
    if kind == "array":
        return np.asanyarray(given)
    element, order, force = list(kind.removeprefix("array:"))
    if force != "!" and isinstance(given, np.ndarray) and not np.can_cast(given.dtype, element):
        raise TypeError(f"Cannot cast array data from {given.dtype} to {np.dtype(element)}")
    return np.asarray(given, dtype=element, order=order)  # type: ignore[call-overload]


def python_ensure_array(kind: str, given: object) -> Any:
    try:
        return python_as_array(kind, given)
    except (TypeError, ValueError, OverflowError, RuntimeError):
        return None


def python_describe_buffer(given: Any, writable: bool) -> tuple[object, ...]:
    view = memoryview(given)
    if writable and view.readonly:
        raise BufferError("the buffer is not writable")
    items = given if isinstance(given, np.ndarray) else np.asarray(view)
    address = items.__array_interface__["data"][0]
    facts = view.itemsize, items.size, view.format, items.shape, items.strides, view.readonly
    return address, *facts, view


def array_dtype(name: str) -> object:
    return np.dtype(name)


def make_array(dtype: Any, sizes: list[int], steps: list[int], address: int, base: object) -> Any:
    """It copies what is at `address`, unless `base` owns that."""
    if not steps and not address:
        return np.empty(sizes, dtype)
    ends = (max(0, (size - 1) * step) for size, step in zip(sizes, steps, strict=False))
    length = sum(ends) + dtype.itemsize if steps else int(np.prod(sizes)) * dtype.itemsize
    memory: Any = (ctypes.c_char * length).from_address(address) if address else bytearray(length)
    made = np.ndarray(sizes, dtype, memory, strides=steps or None)
    if address and base is None:
        return made.copy(order="K")
    if address:
        memory.owner = base
    return made


def python_resize_array(items: Any, sizes: list[int]) -> None:
    items.resize(sizes, refcheck=False)
