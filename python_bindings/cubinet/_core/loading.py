"""Loading and compiling kernels."""

import os
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from . import _native
from .inspection import Binary
from .module import Module
from .recipes import Loaded, Recipe, Sources, StrPath


class _Counts(NamedTuple):
    compiles: int
    hits: int


class Stats(_Counts):
    """How many of this process's loads ran the compiler, and how many the cache served.

    A hit counts for the farthest tier that it needed. The seconds are summed over the cores.
    """

    bundle_hits = store_hits = remote_hits = 0
    compile_seconds = 0.0

    def __repr__(self) -> str:
        fields = ", ".join(
            f"{name}={value}" for name, value in (self._asdict() | vars(self)).items()
        )
        return f"Stats({fields})"


def load_kernel(
    source: Sources,
    name: str | None = None,
    *,
    template_args: Iterable[object] = (),
    defines: Mapping[str, object] | None = None,
    options: Iterable[str] = (),
    include_dirs: Iterable[StrPath] = (),
) -> _native.Kernel:
    """Compiles one kernel for the current GPU, or takes it from the cache.

    `source` is a path or CUDA text, or a list of them to link. `name` may be left out if it has one
    kernel. `template_args` takes ints, bools, type names and dtypes; those that are left out are
    deduced from each call's tensors. `options` are nvcc's flags.
    """
    return Recipe.of(source, name, template_args, defines, options, include_dirs).kernel()


def load_module(
    source: Sources,
    *,
    defines: Mapping[str, object] | None = None,
    options: Iterable[str] = (),
    include_dirs: Iterable[StrPath] = (),
) -> Module:
    """Like `load_kernel`, for all the kernels and variables of a source."""
    return Module(Loaded(Recipe.of(source, None, (), defines, options, include_dirs)))


def compile_kernel(
    source: Sources,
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
    recipe = Recipe.of(source, name, template_args, defines, options, include_dirs)
    return Binary.of(recipe.read().load("" if arch is None else str(arch), "shared", None))


def add_bundle(path: StrPath) -> None:
    """Has later loads look in this bundle too, as if `CUBINET_BUNDLES` listed it."""
    _native.add_bundle(os.fspath(path))


def stats() -> Stats:
    """This process's counters."""
    compiles, hits, *tiers, seconds = _native.stats()
    now = Stats(compiles, hits)
    now.bundle_hits, now.store_hits, now.remote_hits = tiers
    now.compile_seconds = seconds
    return now
