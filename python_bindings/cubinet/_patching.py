"""Points `torch.utils.cpp_extension` at cubinet."""

import contextlib
import functools
import importlib
import os
from collections.abc import Callable
from typing import Any

from . import _core
from ._errors import ToolchainError, warn
from ._loading import as_list

_TARGET = "torch.utils.cpp_extension"
HOOKS = os.path.join(os.path.dirname(__file__), "_hooks")
PROGRAM_SUFFIX = ".exe" if os.name == "nt" else ""


def torch_original(name: str) -> Any:
    """torch's own function of that name, whether or not it is patched."""
    function = getattr(importlib.import_module(_TARGET), name)
    return getattr(function, "_cubinet_original", function)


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
            variables["CUDA_HOME"] = _core.toolkit_folder()
    return variables


def is_cuda_file(path: object) -> bool:
    return os.path.splitext(str(path))[1] in (".cu", ".cuh")


def _parameter_names(function: Any) -> tuple[str, ...]:
    """`inspect.signature` would take a tenth of a warm load."""
    while hasattr(function, "__wrapped__"):
        function = function.__wrapped__
    code = getattr(function, "__code__", None)
    return code.co_varnames[: code.co_argcount + code.co_kwonlyargcount] if code else ()


def by_keyword(function: Callable[..., Any], *args: Any, **kwargs: Any) -> dict[str, Any]:
    """Releases of torch differ in the order of their parameters."""
    names = _parameter_names(function)
    if len(args) <= len(names) and kwargs.keys() <= set(names[len(args) :]):
        return dict(zip(names, args, strict=False), **kwargs)
    import inspect  # it would add a third to the time of `import cubinet`

    return dict(inspect.signature(function).bind(*args, **kwargs).arguments)


def _replacement(name: str) -> Callable[..., Any]:
    original = torch_original(name)

    @functools.wraps(original)
    def load(*args: Any, **kwargs: Any) -> Any:
        from . import cpp_extension

        given = by_keyword(original, *args, **kwargs)
        # An extension with no CUDA source is CPU work, which a real compiler does far better.
        if not (given.get("cuda_sources") or any(map(is_cuda_file, as_list(given.get("sources"))))):
            return original(**given)
        ours = getattr(cpp_extension, name)
        for keyword in given.keys() - _parameter_names(ours):
            warn(f"{name}'s argument {keyword} is newer than this cubinet, and was ignored.")
            del given[keyword]
        return ours(**given)

    vars(load)["_cubinet_original"] = original
    return load


def patch_torch() -> contextlib.AbstractContextManager[object]:
    """Makes torch's `load` and `load_inline` use cubinet for extensions that have CUDA sources.

    The patch takes effect at once. Used in a `with`, it ends with the block.
    """
    target = importlib.import_module(_TARGET)
    undo = contextlib.ExitStack()
    for variable, value in tool_variables().items():
        undo.callback(_restore_variable, variable, os.environ.get(variable))
        os.environ[variable] = value
    attributes: dict[str, object] = {name: _replacement(name) for name in ("load", "load_inline")}
    if target.CUDA_HOME is None:
        with contextlib.suppress(ToolchainError):
            attributes["CUDA_HOME"] = _core.toolkit_folder()
    for name, replacement in attributes.items():
        undo.callback(setattr, target, name, getattr(target, name))
        setattr(target, name, replacement)
    return undo


def _restore_variable(variable: str, value: str | None) -> None:
    if value is None:
        os.environ.pop(variable, None)
    else:
        os.environ[variable] = value
