"""What the marks after a function in pybind11's `def` add to it, and `*args` and `**kwargs`."""

import functools
import weakref
from collections.abc import Callable, Collection, Sequence
from typing import Any

from .._core import _native
from .._core.errors import ArgumentError
from .parameters import Parameter

_Call = Callable[..., Any]


def wrap(
    function: _native.Function, marks: Collection[object], named: Sequence[Parameter]
) -> _Call:
    """The function itself, if it needs nothing."""
    call: _Call = function
    if {"args", "kwargs"} & set(function.types[0][-2:]):
        call = _gathering(call, function.types[0], {each.name for each in named})
    for mark in marks:
        if mark == "is_operator":
            call = _as_operator(call)
        elif isinstance(mark, tuple):
            call = _keeping_alive(call, *mark)
    return call if call is function else _Wrapped(call, function)


class _Wrapped(functools.partial[Any]):
    """It is copied and pickled as its function is."""

    def __new__(cls, call: _Call, function: _native.Function) -> "_Wrapped":
        wrapped = super().__new__(cls, call)
        functools.update_wrapper(wrapped, function, ("__name__", "__doc__"), ())
        return wrapped

    def __reduce__(self) -> Any:
        return vars(self)["__wrapped__"].__reduce__()


def _gathering(call: _Call, kinds: Sequence[str], names: set[str]) -> _Call:
    count = sum(kind not in ("args", "kwargs") for kind in kinds)

    def gather(*args: object, **kwargs: object) -> object:
        rest: dict[str, object] = {}
        if "args" in kinds:
            args, rest["*"] = args[:count], args[count:]
        if "kwargs" in kinds:
            rest["**"] = {name: kwargs.pop(name) for name in list(kwargs) if name not in names}
        return call(*args, **kwargs, **rest)

    return gather


def _as_operator(call: _Call) -> _Call:
    def operate(*args: object, **kwargs: object) -> object:
        try:
            return call(*args, **kwargs)
        except ArgumentError:
            return NotImplemented

    return operate


def _keeping_alive(call: _Call, nurse: int, patient: int) -> _Call:
    """0 is the result, and 1 the first argument."""

    def keep(*args: object, **kwargs: object) -> object:
        values = (call(*args, **kwargs), *args, *kwargs.values())
        if values[nurse] is not None:
            weakref.finalize(values[nurse], id, values[patient]).atexit = False
        return values[0]

    return keep
