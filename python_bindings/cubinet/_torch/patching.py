"""Points `torch.utils.cpp_extension` at cubinet."""

import contextlib
import functools
import importlib
import os
from collections.abc import Callable
from typing import Any

from .._core import _native
from .._core.errors import PACKAGE_FOLDER, ToolchainError, warn
from .._core.loading import as_list
from .originals import TARGET, by_keyword, is_cuda_file, parameter_names, torch_original

HOOKS = os.path.join(PACKAGE_FOLDER, "_hooks")
PROGRAM_SUFFIX = ".exe" if os.name == "nt" else ""


def tool_variables() -> dict[str, str]:
    """Variables under which a program that checks for ninja or `CUDA_HOME` finds them."""
    variables = {}
    folders = os.environ.get("PATH", os.defpath).split(os.pathsep)
    if HOOKS not in folders:
        # Last, so that a real ninja is preferred.
        variables["PATH"] = os.pathsep.join([*filter(None, folders), HOOKS])
    toolkit = os.environ.get("CUDA_PATH") or "/usr/local/cuda"
    if not os.environ.get("CUDA_HOME") and not any(
        os.path.exists(os.path.join(each, "nvcc" + PROGRAM_SUFFIX))
        for each in [*folders, os.path.join(toolkit, "bin")]
    ):
        with contextlib.suppress(ToolchainError):  # the first load reports it
            variables["CUDA_HOME"] = _native.toolkit_folder()
    return variables


def _replacement(name: str) -> Callable[..., Any]:
    original = torch_original(name)

    @functools.wraps(original)
    def load(*args: Any, **kwargs: Any) -> Any:
        from . import jit

        given = by_keyword(original, *args, **kwargs)
        # An extension with no CUDA source is CPU work, which a real compiler does far better.
        if not (given.get("cuda_sources") or any(map(is_cuda_file, as_list(given.get("sources"))))):
            return original(**given)
        ours = getattr(jit, name)
        for keyword in given.keys() - parameter_names(ours):
            warn(f"{name}'s argument {keyword} is newer than this cubinet, and was ignored.")
            del given[keyword]
        return ours(**given)

    vars(load)["_cubinet_original"] = original
    return load


def patch_torch() -> contextlib.AbstractContextManager[object]:
    """Makes torch's `load` and `load_inline` use cubinet for extensions that have CUDA sources.

    The patch takes effect at once. Used in a `with`, it ends with the block.
    """
    target = importlib.import_module(TARGET)
    undo = contextlib.ExitStack()
    for variable, value in tool_variables().items():
        undo.callback(_restore_variable, variable, os.environ.get(variable))
        os.environ[variable] = value
    attributes: dict[str, object] = {name: _replacement(name) for name in ("load", "load_inline")}
    if target.CUDA_HOME is None:
        with contextlib.suppress(ToolchainError):
            attributes["CUDA_HOME"] = _native.toolkit_folder()
    for name, replacement in attributes.items():
        undo.callback(setattr, target, name, getattr(target, name))
        setattr(target, name, replacement)
    return undo


def _restore_variable(variable: str, value: str | None) -> None:
    if value is None:
        os.environ.pop(variable, None)
    else:
        os.environ[variable] = value
