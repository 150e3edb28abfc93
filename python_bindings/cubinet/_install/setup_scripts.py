"""Gives an unedited `setup.py` the answers of a machine with a GPU and a matching toolkit."""

import atexit
import functools
import importlib
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import setuptools
import torch

from .._core import _native
from .._torch.patching import HOOKS, PROGRAM_SUFFIX, TOOLKIT, patch_torch
from . import building


@functools.cache
def prepare() -> None:
    """Lasts for the rest of the process, which must be one that only runs a setup script."""
    toolkit = _make_toolkit()
    os.environ.update(CUDA_HOME=toolkit, CUDA_PATH=toolkit)
    folders = [os.path.join(toolkit, "bin"), os.environ.get("PATH", os.defpath)]
    os.environ["PATH"] = os.pathsep.join(filter(None, folders))
    os.environ.setdefault("FORCE_CUDA", "1")

    helpers = vars(importlib.import_module("torch.utils.cpp_extension"))
    patch_torch()
    helpers["CUDA_HOME"] = toolkit
    for name in ("BuildExtension", "CppExtension", "CUDAExtension"):
        helpers[name] = getattr(building, name)
    if not torch.cuda.is_available():
        _pretend_a_gpu()
    _adjust_distributions()


def _make_toolkit() -> str:
    """The one that `cubinet run` shows, with a host compiler too."""
    folder = Path(tempfile.mkdtemp(prefix="cubinet-toolkit-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    shutil.copytree(TOOLKIT, folder, dirs_exist_ok=True)
    (folder / "lib64").mkdir()
    for tool in {"cl" + PROGRAM_SUFFIX, "cl.exe"}:
        shutil.copy(Path(HOOKS, "ninja" + PROGRAM_SUFFIX), folder / "bin" / tool)
    return str(folder)


def _pretend_a_gpu() -> None:
    # With no target named, any will do: the wheel is the same for all.
    major, minor = divmod(_native.capability_of(os.environ.get("CUBINET_ARCH") or "sm_80"), 10)
    os.environ.setdefault("TORCH_CUDA_ARCH_LIST", f"{major}.{minor}")
    name = f"sm_{major}{minor}"
    answers = {
        "is_available": True,
        "device_count": 1,
        "current_device": 0,
        "get_device_name": name,
        "get_device_capability": (major, minor),
        "get_device_properties": SimpleNamespace(name=name, major=major, minor=minor),
    }
    for function, answer in answers.items():
        setattr(torch.cuda, function, lambda *_, answer=answer, **__: answer)


def _adjust_distributions() -> None:
    run_commands = setuptools.Distribution.run_commands

    def adjust_and_run(distribution: Any) -> None:
        if distribution.ext_modules:
            # A project's own downloads a binary, or marks the wheel as one platform's.
            distribution.cmdclass.pop("bdist_wheel", None)
        if any(map(building.is_ours, distribution.ext_modules or [])):
            _require_cubinet(distribution)
        run_commands(distribution)

    setattr(setuptools.Distribution, "run_commands", adjust_and_run)  # noqa: B010


def _require_cubinet(distribution: Any) -> None:
    """Its loaders import it."""
    required = list(distribution.install_requires or [])
    if not any(re.match(r"cubinet(?![\w.-])[^;]*$", each, re.IGNORECASE) for each in required):
        distribution.install_requires = [*required, "cubinet"]
        distribution.metadata.install_requires = distribution.install_requires


def is_running() -> bool:
    """Whether a `setup.py` is among the callers."""
    frame: Any = sys._getframe()
    while frame and os.path.basename(str(frame.f_globals.get("__file__"))) != "setup.py":
        frame = frame.f_back
    return frame is not None
