"""Builds an extension, and starts it in this process."""

import importlib.machinery
import os
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import NamedTuple, TypeVar

import torch

from .._core import _native
from .._core.errors import Error
from .._core.extension_inputs import Inputs
from .._core.extension_kernels import code_of_modules
from .kept_handles import retire
from .native_modules import NativeModule
from .registry import Registry

_Given = tuple[str, Inputs] | None  # the current folder and the inputs, unless it is installed
_Result = TypeVar("_Result")


def make_request(name: str, inputs: Inputs) -> _native.ExtensionRequest:
    return inputs.request(name, str(torch.__version__))


class Started(NamedTuple):
    code: _native.Extension
    contents: Registry | NativeModule
    file: str  # by which this process's loader knows its library
    given: _Given

    def publish(self) -> ModuleType:
        for module in self.contents.modules:
            module.__spec__ = importlib.machinery.ModuleSpec(module.__name__, None)
            vars(module).setdefault("__file__", self.file)
            sys.modules[module.__name__] = module
            code_of_modules[module] = self.code
        return self.contents.modules[0]


_lock = threading.RLock()
_started: dict[str, list[Started]] = {}


def load_extension(
    name: str,
    inputs: Inputs,
    *,
    verbose: bool = False,
    spare_cuda: bool = False,
    may_fall_back: bool = False,
    may_compile: bool = True,
    is_installed: bool = False,
) -> Started:
    """With `spare_cuda`, CUDA is not initialised, so the process may still fork.

    With `may_fall_back`, no kernel waits for its first launch, when it would be too late for that.
    """
    began = time.perf_counter()
    code = make_request(name, inputs).build(spare_cuda, may_fall_back, may_compile)
    started = _start(name, code, None if is_installed else (os.getcwd(), inputs))
    if verbose:
        how = "loaded from the cache" if code.from_cache else "compiled"
        print(f"cubinet: {name} {how} in {time.perf_counter() - began:.2f} s", file=sys.stderr)
    return started


def is_started(file: str) -> bool:
    return any(each.file == file for loads in list(_started.values()) for each in loads)


def _find_member(name: str, given: _Given, scope: int, member: str) -> object:
    """Unpickles a function."""
    if given is None and name not in _started:
        importlib.import_module(name)
    found = [each for each in _started.get(name, []) if given in (None, each.given)]
    if not found and given is not None:
        folder, inputs = given
        request = make_request(name, inputs.with_paths(partial(os.path.join, folder)))
        found.append(_start(name, request.build(), given))
        found[0].publish()
    contents = found[-1].contents
    holder = contents.scope(scope) if isinstance(contents, Registry) else contents.modules[0]
    return getattr(holder, member)


def _start(name: str, code: _native.Extension, given: _Given) -> Started:
    """The same code is started once. Edited code takes over the operators of the old."""
    with _lock:
        loads = _started.setdefault(name, [])
        for each in loads:
            if each.code.digest == code.digest and each.code.renew():
                return each
        replaced = [each for each in loads if code.is_revision_of(each.code)]
        others = [each for each in loads if each not in replaced]
        if code.has_libtorch:
            native = _in_place_of(replaced, partial(NativeModule, name, code))
            new = Started(code, native, native.file, given)
        else:
            registry = Registry(name, partial(_find_member, name, given))
            new = Started(code, registry, code.start(registry.find_answer), given)
            for other in others:
                _refuse_shared_names(name, other, registry)
            _in_place_of(replaced, registry.register_operators)
        loads[:] = [*others, new]
        return new


def _refuse_shared_names(name: str, first: Started, second: Registry) -> None:
    """Whoever made the first load still calls its operators by name."""
    if shared := sorted(second.global_names & first.contents.global_names, key=len):
        raise Error(
            f"{name} is loaded already, with other macros or files, and both loads define "
            f"{shared[0]}. The first one's callers would get the second's code.\n"
            "Give each its own TORCH_LIBRARY namespace or its own process, or bind them with "
            "PYBIND11_MODULE."
        )


def _in_place_of(replaced: list[Started], register: Callable[[], _Result]) -> _Result:
    old = [each.contents for each in replaced if isinstance(each.contents, Registry)]
    handles = [handle for each in old for handle in each.operator_handles()]
    for each in old:
        each.unregister_operators()
    try:
        result = register()
    except BaseException:
        for each in old:
            each.register_operators()
        raise
    retire(handles)
    return result
