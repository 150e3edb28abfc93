"""Gives an unedited `setup.py` the answers of a machine with a GPU and a matching toolkit."""

import functools
import importlib
import os
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import torch

from .._core import _native
from .._torch.patching import HOOKS, PROGRAM_SUFFIX, TOOLKIT, patch_torch
from . import build_requirements, building, distributions


@functools.cache
def prepare() -> None:
    """Lasts for the rest of the process, which must be one that only runs a setup script."""
    toolkit = _make_toolkit()
    os.environ.update(CUDA_HOME=toolkit, CUDA_PATH=toolkit)
    folders = [os.path.join(toolkit, "bin"), os.environ.get("PATH", os.defpath)]
    os.environ["PATH"] = os.pathsep.join(filter(None, folders))
    os.environ.setdefault("FORCE_CUDA", "1")

    patch_torch()
    vars(importlib.import_module("torch.utils.cpp_extension"))["CUDA_HOME"] = toolkit
    building.replace_torchs_helpers()
    if not torch.cuda.is_available():
        _pretend_a_gpu()
    distributions.adjust()


def _make_toolkit() -> str:
    """The one that `cubinet run` shows, with a host compiler too."""
    folder = Path(build_requirements.scratch_folder())
    shutil.copytree(TOOLKIT, folder, dirs_exist_ok=True)
    (folder / "lib64").mkdir()
    for tool in {"cl" + PROGRAM_SUFFIX, "cl.exe"}:
        shutil.copy(Path(HOOKS, "ninja" + PROGRAM_SUFFIX), folder / "bin" / tool)
    return str(folder)


def _pretend_a_gpu() -> None:
    # With no target named, any will do: the wheel is the same for all.
    named = os.environ.get("CUBINET_ARCH") or ["sm_80", *_native.targets_for_torch()][-1]
    major, minor = divmod(_native.capability_of(named), 10)
    if not os.environ.get("TORCH_CUDA_ARCH_LIST"):
        os.environ["TORCH_CUDA_ARCH_LIST"] = os.environ["_CUBINET_PRETENDED"] = f"{major}.{minor}"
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


def is_running() -> bool:
    """Whether a `setup.py` is among the callers."""
    frame: Any = sys._getframe()
    while frame and os.path.basename(str(frame.f_globals.get("__file__"))) != "setup.py":
        frame = frame.f_back
    return frame is not None
