"""What pybind11's `object` and its kin ask of Python. Each public function's name is a request's.

One whose name starts with `python_` may run any of the user's code.
"""

import builtins
import collections.abc
import ctypes
import importlib
import operator
import threading
import types
import weakref
from collections.abc import Callable, Iterator
from typing import Any

from .._core.errors import describe_error as describe_error  # a request


class _Capsule:
    def __init__(self, address: int) -> None:
        self.address = address


_KINDS: dict[str, Any] = {
    **{kind.__name__: kind for kind in (bool, int, float, str, bytes, bytearray, slice, type)},
    **{kind.__name__: kind for kind in (list, tuple, set, dict)},
    "": object,
    "None": types.NoneType,
    "args": tuple,
    "kwargs": dict,
    "module": types.ModuleType,
    "capsule": _Capsule,
    "function": collections.abc.Callable,
    "iterable": collections.abc.Iterable,
    "iterator": collections.abc.Iterator,
}


def adapt(kind: str, given: object, converts: bool) -> object:
    """The object for a parameter of that kind, or else `NotImplemented`."""
    if is_kind(kind, given):
        return given
    if converts and kind.startswith("array:"):
        from . import arrays

        made = arrays.python_ensure_array(kind, given)
        return NotImplemented if made is None else made
    return NotImplemented


def is_kind(kind: str, given: object) -> bool:
    if kind == "sequence":
        return hasattr(type(given), "__getitem__") and not isinstance(given, dict)
    if kind == "Generator":
        return isinstance(given, importlib.import_module("torch").Generator)
    if kind in _KINDS:
        return isinstance(given, _KINDS[kind])
    from . import arrays

    return arrays.is_kind(kind, given)


def python_convert(kind: str, converter: str, given: object) -> object:
    if is_kind(kind, given):
        return given
    if not converter:
        raise TypeError(f"Object of type '{type(given).__name__}' is not an instance of '{kind}'")
    return builtin(converter)(given)


def builtin(name: str) -> Any:
    return getattr(builtins, name)


def python_apply(name: str, *arguments: Any) -> object:
    if name == "setitem" and type(arguments[0]) is tuple:
        _fill_tuple(*arguments)
        return None
    return (getattr(builtins, name, None) or getattr(operator, name))(*arguments)


def _fill_tuple(items: tuple[object, ...], index: int, item: object) -> None:
    """C may set a tuple's item, but `PyTuple_SetItem` does so only if nothing else refers to it."""
    if not 0 <= index < len(items):
        raise IndexError("tuple assignment index out of range")
    old, width = items[index], ctypes.sizeof(ctypes.c_void_p)
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(item))
    ctypes.c_void_p.from_address(id(items) + tuple.__basicsize__ + index * width).value = id(item)
    ctypes.pythonapi.Py_DecRef(ctypes.py_object(old))


def empty_list(length: int) -> list[None]:
    return [None] * length


def empty_tuple(length: int) -> tuple[None, ...]:
    return tuple(empty_list(length))


def bytes_at(address: int, length: int) -> bytes:
    return ctypes.string_at(address, length)


def capsule(address: int, release: Callable[[int], None] | None) -> object:
    made = _Capsule(address)
    if release is not None:
        weakref.finalize(made, release, address)
    return made


def python_call(called: Callable[..., object], *pairs: tuple[str | None, Any]) -> object:
    """Each pair is a keyword, `*`, `**` or None, and a value."""
    positional: list[object] = []
    keywords: dict[str, object] = {}
    for mark, value in pairs:
        if mark is None or mark == "*":
            positional += value if mark else [value]
        else:
            keywords = dict(**keywords, **(value if mark == "**" else {mark: value}))
    return called(*positional, **keywords)


def python_call_with(called: Callable[..., object], *arguments: object) -> object:
    return called(*arguments)


def python_next(iterator: Iterator[object]) -> list[object]:
    for item in iterator:
        return [item]
    return []


def python_import(name: str) -> object:
    return importlib.import_module(name)


def leave_context(entered: Any) -> None:
    entered.__exit__(None, None, None)


class _Thread(threading.Thread):
    """What its function raises is raised again by `join`, where C++ would end the process."""

    def __init__(self, work: Callable[[], None]) -> None:
        super().__init__(daemon=True)
        self._work = work
        self.errors: list[BaseException] = []

    def run(self) -> None:
        try:
            self._work()
        except BaseException as error:
            self.errors.append(error)
            # Nobody joins one that was detached.
            weakref.finalize(self, _report_unjoined, self.errors)


def _report_unjoined(errors: list[BaseException]) -> None:
    if errors:
        raise errors.pop()


def python_start_thread(work: Callable[[], None]) -> object:
    thread = _Thread(work)
    thread.start()
    return thread


def python_join(thread: _Thread) -> None:
    thread.join()
    _report_unjoined(thread.errors)


def thread_id(thread: threading.Thread | None = None) -> int | None:
    return (thread or threading.current_thread()).ident
