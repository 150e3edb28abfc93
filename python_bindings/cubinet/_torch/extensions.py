"""Builds an extension, and starts it in this process."""

import importlib.machinery
import os
import sys
import threading
import time
from collections.abc import Sequence
from functools import partial
from types import ModuleType
from typing import Any, NamedTuple

import torch

from .._core import _native
from .._core.errors import Error
from .._core.recipes import as_list
from .kept_handles import retire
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


class _Started(NamedTuple):
    code: _native.Extension
    registry: Registry
    given: object  # as `_find_member` takes it


_lock = threading.RLock()
_started: dict[str, list[_Started]] = {}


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
    registry = _start(name, code, given)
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
    _publish(registry)
    return registry.modules[0]


def _find_member(name: str, given: Any, scope: int, member: str) -> object:
    """Unpickles a function. `given` is what its extension was loaded with, unless installed."""
    if given is None and name not in _started:
        importlib.import_module(name)
    found = [each.registry for each in _started.get(name, []) if given in (None, each.given)]
    if not found:
        folder, sources, host_flags, cuda_flags, include_dirs = given
        whole = partial(os.path.join, folder)
        request = make_request(
            name,
            [each._replace(path=each.path and whole(each.path)) for each in sources],
            _native.convert_flag_paths(list(map(str, as_list(host_flags))), True, whole),
            _native.convert_flag_paths(list(map(str, as_list(cuda_flags))), False, whole),
            [whole(str(each)) for each in as_list(include_dirs)],
        )
        found.append(_start(name, request.build(), given))
        _publish(found[0])
    return getattr(found[-1].scope(scope), member)


def _publish(registry: Registry) -> None:
    for module in registry.modules:
        module.__spec__ = importlib.machinery.ModuleSpec(module.__name__, None)
        sys.modules[module.__name__] = module


def _start(name: str, code: _native.Extension, given: object) -> Registry:
    """The same code is started once. Edited code takes over the operators of the old."""
    with _lock:
        loads = _started.setdefault(name, [])
        for each in loads:
            if each.code.digest == code.digest and each.code.renew():
                return each.registry
        new = Registry(name, partial(_find_member, name, given))
        code.start(new.find_answer)
        replaced = [each for each in loads if code.is_revision_of(each.code)]
        others = [each for each in loads if each not in replaced]
        for other in others:
            _refuse_shared_names(name, other.registry, new)
        _replace_operators([each.registry for each in replaced], new)
        loads[:] = [*others, _Started(code, new, given)]
        return new


def _refuse_shared_names(name: str, first: Registry, second: Registry) -> None:
    """Whoever made the first load still calls its operators by name."""
    if shared := sorted(first.global_names & second.global_names, key=len):
        raise Error(
            f"{name} is loaded already, with other macros or files, and both loads define "
            f"{shared[0]}. The first one's callers would get the second's code.\n"
            "Give each its own TORCH_LIBRARY namespace or its own process, or bind them with "
            "PYBIND11_MODULE."
        )


def _replace_operators(old: list[Registry], new: Registry) -> None:
    handles = [handle for each in old for handle in each.operator_handles()]
    for each in old:
        each.unregister_operators()
    try:
        new.register_operators()
    except BaseException:
        for each in old:
            each.register_operators()
        raise
    retire(handles)
