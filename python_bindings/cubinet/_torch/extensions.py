"""Builds an extension, and makes it this process's one extension of that name."""

import importlib.machinery
import os
import sys
import threading
import time
from collections.abc import Callable, Sequence
from functools import partial
from types import ModuleType
from typing import Any, NamedTuple

import torch

from .._core import _native
from .._core.recipes import as_list
from .registry import Registry


class Source(NamedTuple):
    path: str  # empty for inline text
    text: str
    is_cuda: bool


def make_request(
    name: str,
    sources: Sequence[Source],
    host_flags: object,
    cuda_flags: object,
    include_dirs: object,
) -> _native.ExtensionRequest:
    return _native.ExtensionRequest(
        name,
        sources,
        list(map(str, as_list(host_flags))),
        list(map(str, as_list(cuda_flags))),
        list(map(str, as_list(include_dirs))),
        str(torch.__version__),
    )


_lock = threading.RLock()
_started: dict[str, tuple[str, Registry]] = {}


def load_extension(
    name: str,
    sources: Sequence[Source],
    host_flags: object,
    cuda_flags: object,
    include_dirs: object,
    *,
    is_python_module: bool | None,
    verbose: bool,
    spare_cuda: bool = False,
    may_fall_back: bool = False,
    is_installed: bool = False,
) -> ModuleType | str:
    """With None for `is_python_module`, the extension need not define a module.

    With `spare_cuda`, CUDA is not initialised, so the process may still fork. With
    `may_fall_back`, no kernel waits for its first launch, when it would be too late for that.
    """
    began = time.perf_counter()
    request = make_request(name, sources, host_flags, cuda_flags, include_dirs)
    code = request.build(spare_cuda, all_kernels=may_fall_back)
    given = None if is_installed else (os.getcwd(), sources, host_flags, cuda_flags, include_dirs)
    registry = _start(name, code, partial(_find_member, name, given))
    if verbose:
        how = "loaded from the cache" if code.from_cache else "compiled"
        print(f"cubinet: {name} {how} in {time.perf_counter() - began:.2f} s", file=sys.stderr)
    if is_python_module is False:
        # torch returns the library's path. This one exists, and loading it again does nothing.
        return str(_native.__file__)
    if is_python_module and not registry.has_module:
        raise ImportError(
            f"{name} has no PYBIND11_MODULE.\nAdd one, or pass is_python_module=False.", name=name
        )
    for module in registry.modules:
        module.__spec__ = importlib.machinery.ModuleSpec(module.__name__, None)
        sys.modules[module.__name__] = module
    return registry.modules[0]


def _find_member(name: str, given: Any, scope: int, member: str) -> object:
    """Unpickles a function. `given` is what its extension was loaded with, unless installed."""
    if name not in _started and given is None:
        importlib.import_module(name)
    elif name not in _started:
        folder, sources, host_flags, cuda_flags, include_dirs = given
        whole = partial(os.path.join, folder)
        load_extension(
            name,
            [each._replace(path=each.path and whole(each.path)) for each in sources],
            _native.convert_flag_paths(list(map(str, as_list(host_flags))), True, whole),
            _native.convert_flag_paths(list(map(str, as_list(cuda_flags))), False, whole),
            [whole(str(each)) for each in as_list(include_dirs)],
            is_python_module=None,
            verbose=False,
        )
    return getattr(_started[name][1].scope(scope), member)


def _start(name: str, code: _native.Extension, finder: Callable[[int, str], object]) -> Registry:
    """The same code is started once. Changed code replaces the operators of the old."""
    with _lock:
        digest, old = _started.get(name, ("", Registry(name)))
        if digest == code.digest:
            return old
        digest = code.digest
        new = Registry(name, finder)
        code.start(new.answer)
        _replace_operators(old, new)
        _started[name] = digest, new
        return new


def _replace_operators(old: Registry, new: Registry) -> None:
    old.unregister_operators()
    try:
        new.register_operators()
    except BaseException:
        old.register_operators()
        raise
