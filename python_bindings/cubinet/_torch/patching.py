"""Points `torch.utils.cpp_extension` at cubinet."""

import contextlib
import functools
import importlib.util
import os
import re
import sys
from collections.abc import Callable
from types import FunctionType
from typing import Any

from .._core.errors import PACKAGE_FOLDER, ToolchainError, UnsupportedError, warn
from .._core.recipes import as_list
from .._core.source_files import is_cuda_file
from .originals import TARGET, by_keyword, parameter_names, torch_original

HOOKS = os.path.join(PACKAGE_FOLDER, "_hooks")
TOOLKIT = os.path.join(HOOKS, "toolkit")
PROGRAM_SUFFIX = ".exe" if os.name == "nt" else ""
_PATCHED = ("load", "load_inline", "_jit_compile")


def tool_variables() -> dict[str, str]:
    """Variables under which a program that checks for ninja, nvcc or `CUDA_HOME` finds them."""
    variables = {"_CUBINET_CUDA_VERSION": _claimed_cuda()}
    folders = os.environ.get("PATH", os.defpath).split(os.pathsep)
    if HOOKS not in folders:
        # Last, so that real tools are preferred.
        ours = [os.path.join(TOOLKIT, "bin"), HOOKS]
        variables["PATH"] = os.pathsep.join([*filter(None, folders), *ours])
    toolkit = os.environ.get("CUDA_PATH") or "/usr/local/cuda"
    if not os.environ.get("CUDA_HOME") and not any(
        os.path.exists(os.path.join(each, "nvcc" + PROGRAM_SUFFIX))
        for each in [*folders, os.path.join(toolkit, "bin")]
    ):
        variables["CUDA_HOME"] = TOOLKIT
    return variables


def hide_tools() -> None:
    """Takes those out of this process's variables."""
    folders = os.environ.get("PATH", os.defpath).split(os.pathsep)
    os.environ["PATH"] = os.pathsep.join(each for each in folders if not each.startswith(HOOKS))
    if os.environ.get("CUDA_HOME") == TOOLKIT:
        del os.environ["CUDA_HOME"]


def cuda_of_torch() -> str | None:
    """Such as `13.0`. It imports no torch."""
    import runpy

    spec = importlib.util.find_spec("torch")
    if spec is None or spec.origin is None:
        return None
    facts = runpy.run_path(os.path.join(os.path.dirname(spec.origin), "version.py"))
    return str(facts["cuda"]) if facts["cuda"] else None


def _claimed_cuda() -> str:
    """The stand-in for nvcc claims torch's, since programs refuse any other."""
    return cuda_of_torch() or "13.0"


def _suits_torch(toolkit: str | None) -> bool:
    """Whether a program that asks this toolkit's nvcc for its version will like the answer."""
    from pathlib import Path  # it would slow `import cubinet`

    try:
        header = Path(toolkit or TOOLKIT, "include/cuda_runtime_api.h").read_bytes()
    except OSError:
        return False
    major = _claimed_cuda().partition(".")[0].encode()
    has_nvcc = Path(toolkit or "", "bin", "nvcc" + PROGRAM_SUFFIX).exists()
    return has_nvcc and bool(re.search(rb"define CUDART_VERSION\s+%b\d{3}\b" % major, header))


def _load_with_cubinet(name: str, given: dict[str, Any]) -> Any:
    from . import jit

    ours = jit.load_inline if name == "load_inline" else jit.load
    known, _ = parameter_names(ours)
    for keyword in given.keys() - known:
        warn(f"{name}'s argument {keyword} is newer than this cubinet, and was ignored.")
    return ours(**{keyword: value for keyword, value in given.items() if keyword in known})


def _divert(name: str, undo: contextlib.ExitStack) -> Callable[..., Any]:
    """Has torch's function call the patch, for whoever has imported it. Returns the original."""
    target = importlib.import_module(TARGET)
    function = getattr(target, name)
    if not isinstance(function, FunctionType) or function.__closure__:
        return torch_original(name)  # type: ignore[no-any-return]
    original = FunctionType(function.__code__, function.__globals__, name, function.__defaults__)
    original.__kwdefaults__ = function.__kwdefaults__
    functools.update_wrapper(original, function)
    del original.__wrapped__  # type: ignore[attr-defined]
    vars(function)["__wrapped__"] = original  # for `inspect`
    undo.callback(vars(function).pop, "__wrapped__")
    undo.callback(setattr, function, "__code__", function.__code__)
    call = f"__import__('sys').modules['{TARGET}']._cubinet_{name}(*args, **kwargs)"
    function.__code__ = eval(f"lambda *args, **kwargs: {call}").__code__
    return original


def _replacement(name: str, original: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(original)
    def load(*args: Any, **kwargs: Any) -> Any:
        from . import fallback

        given = by_keyword(original, *args, **kwargs)
        # torch's `load` calls `_jit_compile`, and only what is meant for its own build gets there.
        caller = sys._getframe(1)
        if caller.f_globals.get("__name__") == TARGET and caller.f_code.co_name != "<lambda>":
            return original(**given)
        try:
            return _load_with_cubinet(name, given)
        except (UnsupportedError, ToolchainError) as error:
            sources = as_list(given.get("sources"))
            has_cuda = given.get("cuda_sources") or any(map(is_cuda_file, sources))
            if has_cuda or fallback.is_forbidden():
                raise
            # torch's build needs no toolkit for the rest.
            cause = str(error).splitlines()[0]
            warn(f"{given['name']} is left to torch, and no bundle will have it: {cause}")
        return fallback.hand_over(name, given)

    vars(load)["_cubinet_original"] = original
    return load


def _load_library(path: str | os.PathLike[str]) -> None:
    """That module imports torch, from within whose import the patch may be applied."""
    importlib.import_module("cubinet._installed").load_library(path)


def patch_torch() -> contextlib.AbstractContextManager[object]:
    """Makes torch's `load` and `load_inline` use cubinet.

    The patch takes effect at once. Used in a `with`, it ends with the block.
    """
    target = importlib.import_module(TARGET)
    undo = contextlib.ExitStack()
    for variable, value in tool_variables().items():
        undo.callback(_restore_variable, variable, os.environ.get(variable))
        os.environ[variable] = value
    attributes: dict[str, object] = {}
    for name in _PATCHED:
        attributes[name] = vars(target)[f"_cubinet_{name}"] = _replacement(
            name, _divert(name, undo)
        )
    # torch's own build, to which a failure may be handed, needs a real toolkit.
    is_needed = target.CUDA_HOME and os.environ.get("CUBINET_FALLBACK") == "1"
    if not is_needed and not _suits_torch(target.CUDA_HOME):
        attributes["CUDA_HOME"] = TOOLKIT
    operators = importlib.import_module("torch").ops
    undo.callback(vars(operators).pop, "load_library", None)
    vars(operators)["load_library"] = _load_library
    for name, replacement in attributes.items():
        undo.callback(setattr, target, name, getattr(target, name))
        setattr(target, name, replacement)
    return undo


def _restore_variable(variable: str, value: str | None) -> None:
    if value is None:
        os.environ.pop(variable, None)
    else:
        os.environ[variable] = value
