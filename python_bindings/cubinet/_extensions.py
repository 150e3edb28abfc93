"""Builds an extension, and makes it this process's one extension of that name."""

import importlib.machinery
import os
import sys
import threading
import time
from collections.abc import Sequence
from types import ModuleType
from typing import NamedTuple

import torch

from . import _core
from ._loading import as_list
from ._registry import Registry

# What torch's own builds define.
_COMMON_FLAGS = ["-DTORCH_API_INCLUDE_EXTENSION_H"]
_CUDA_FLAGS = [
    "-D__CUDA_NO_HALF_OPERATORS__",
    "-D__CUDA_NO_HALF_CONVERSIONS__",
    "-D__CUDA_NO_BFLOAT16_CONVERSIONS__",
    "-D__CUDA_NO_HALF2_OPERATORS__",
]


class Source(NamedTuple):
    path: str  # empty for inline text
    text: str
    is_cuda: bool


def is_cuda_file(path: object) -> bool:
    return os.path.splitext(str(path))[1] in (".cu", ".cuh")


_lock = threading.RLock()
_started: dict[str, tuple[str, Registry]] = {}


def load_extension(
    name: str,
    sources: Sequence[Source],
    host_flags: object,
    cuda_flags: object,
    include_dirs: object,
    *,
    is_python_module: bool,
    verbose: bool,
) -> ModuleType | str:
    began = time.perf_counter()
    major, minor, patch = (part.partition("+")[0] for part in torch.__version__.split(".")[:3])
    code = _core.build_extension(
        sources,
        [*_COMMON_FLAGS, *map(str, as_list(host_flags))],
        [*_COMMON_FLAGS, *_CUDA_FLAGS, *map(str, as_list(cuda_flags))],
        [str(folder) for folder in as_list(include_dirs)],
        {
            "TORCH_EXTENSION_NAME": name,
            "TORCH_VERSION_MAJOR": major,
            "TORCH_VERSION_MINOR": minor,
            "TORCH_VERSION_PATCH": patch if patch.isdigit() else "0",
        },
    )
    registry = _start(name, code)
    if verbose:
        how = "loaded from the cache" if code.from_cache else "compiled"
        print(f"cubinet: {name} {how} in {time.perf_counter() - began:.2f} s", file=sys.stderr)
    if not is_python_module:
        # torch returns the library's path. This one exists, and loading it again does nothing.
        return str(_core.__file__)
    if not registry.has_module:
        raise ImportError(
            f"{name} has no PYBIND11_MODULE.\nAdd one, or pass is_python_module=False.", name=name
        )
    for module in registry.modules:
        module.__spec__ = importlib.machinery.ModuleSpec(module.__name__, None)
        sys.modules[module.__name__] = module
    return registry.modules[0]


def _start(name: str, code: _core.Extension) -> Registry:
    """The same code is started once. Changed code replaces the operators of the old."""
    with _lock:
        digest, old = _started.get(name, ("", Registry(name)))
        if digest == code.digest:
            return old
        new = Registry(name)
        code.start(new.answer)
        old.unregister_operators()
        try:
            new.register_operators()
        except BaseException:
            old.register_operators()
            raise
        _started[name] = code.digest, new
        return new
