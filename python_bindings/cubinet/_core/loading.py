"""Loading and compiling kernels."""

import os
import sys
from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeAlias

from . import _native
from .errors import ArgumentError
from .frameworks import plain_number
from .module import Module

StrPath: TypeAlias = str | os.PathLike[str]


class Binary(NamedTuple):
    """What `compile_kernel` made. `kernels` maps each name to its signature."""

    cubin: bytes
    arch: str
    log: str
    from_cache: bool
    kernels: dict[str, str]


class Stats(NamedTuple):
    """How many of this process's loads ran the compiler, and how many the cache served."""

    compiles: int
    hits: int


def load_kernel(
    source: StrPath,
    name: str | None = None,
    *,
    template_args: Iterable[object] = (),
    defines: Mapping[str, object] | None = None,
    options: Iterable[str] = (),
    include_dirs: Iterable[StrPath] = (),
) -> _native.Kernel:
    """Compiles one kernel for the current GPU, or takes it from the cache.

    `source` is a path or CUDA text. `name` may be left out if it has one kernel. `template_args`
    takes ints, bools, type names and dtypes. `options` are nvcc's flags.
    """
    request = _options(template_args, defines, options, include_dirs)
    return _load(source, name, request, None, shared=True).kernel("")


def load_module(
    source: StrPath,
    *,
    defines: Mapping[str, object] | None = None,
    options: Iterable[str] = (),
    include_dirs: Iterable[StrPath] = (),
) -> Module:
    """Like `load_kernel`, for all the kernels and variables of a source."""
    request = _options((), defines, options, include_dirs)
    return Module(_load(source, None, request, None, shared=False))


def compile_kernel(
    source: StrPath,
    name: str | None = None,
    *,
    arch: str | None = None,
    template_args: Iterable[object] = (),
    defines: Mapping[str, object] | None = None,
    options: Iterable[str] = (),
    include_dirs: Iterable[StrPath] = (),
) -> Binary:
    """Compiles into the cache, with no GPU if `arch` or `CUBINET_ARCH` names a target.

    With no `name`, the result has every kernel.
    """
    request = _options(template_args, defines, options, include_dirs)
    loaded = _load(source, name, request, arch, shared=True)
    return Binary(*loaded.binary(), loaded.signatures())


def stats() -> Stats:
    """This process's counters."""
    return Stats(*_native.stats())


def _load(
    source: object, name: object, options: _native.Options, arch: object, *, shared: bool
) -> _native.LoadedModule:
    if not isinstance(source, (str, os.PathLike)):
        raise ArgumentError(f"source is a {type(source).__name__}.\nPass a path or CUDA text.")
    if not isinstance(name, str | None):
        raise ArgumentError(f"name is a {type(name).__name__}.\nPass the kernel's name as a str.")
    return _native.load(source, name or "", options, "" if arch is None else str(arch), shared)


def _options(
    template_args: Iterable[object],
    defines: Mapping[str, object] | None,
    options: Iterable[str],
    include_dirs: Iterable[StrPath],
) -> _native.Options:
    if not isinstance(defines, Mapping | None):
        raise ArgumentError(f"defines is a {type(defines).__name__}.\nPass a dict: {{'N': 64}}.")
    return _native.Options(
        [_spell(argument, "template_args") for argument in as_list(template_args)],
        {
            str(macro): "1" if value is None else _spell_macro(value)
            for macro, value in (defines or {}).items()
        },
        [str(option) for option in as_list(options)],
        [str(folder) for folder in as_list(include_dirs)],
    )


def as_list(given: object) -> list[object]:
    """A single value stands for a list of one, so a string is never read letter by letter."""
    if given is None:
        return []
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _spell_macro(value: object) -> str:
    number = plain_number(value)
    return repr(number) if number is not None else _spell(value, "defines")


def _spell(value: object, keyword: str) -> str:
    """An int, a bool, a type name or a dtype, as C++."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(number := plain_number(value), int):
        return str(number)
    numpy = sys.modules.get("numpy")
    if numpy is not None and isinstance(value, type) and issubclass(value, numpy.generic):
        value = numpy.dtype(value)
    if spelling := _native.cuda_type(str(value).rpartition(".")[2]):
        return spelling
    raise ArgumentError(
        f"{keyword} holds {value!r:.60}, which has no C++ spelling.\n"
        "Pass an int, a bool, a type name, or a torch or NumPy dtype."
    )
