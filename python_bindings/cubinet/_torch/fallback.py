"""`CUBINET_FALLBACK=1`: what cubinet cannot build goes to torch's own build."""

import functools
import os
from collections.abc import Callable, Iterator
from typing import Any, ParamSpec

from .._core import _native
from .._core.errors import CompileError, ToolchainError, UnsupportedError, warn
from .nvcc_flags import edits_shown_to_torch
from .originals import by_keyword, torch_original

# Set while `cubinet install` runs a setup script for the second time, with torch's helpers.
HANDED_OVER_VARIABLE = "_CUBINET_HANDED_OVER"

_Parameters = ParamSpec("_Parameters")


def is_wanted() -> bool:
    return os.environ.get("CUBINET_FALLBACK") == "1"


def name_the_fallback(error: Exception, *, is_installed: bool) -> None:
    if not isinstance(error, UnsupportedError):
        return
    setting = "cubinet install, under CUBINET_FALLBACK=1," if is_installed else "CUBINET_FALLBACK=1"
    error.args = (f"{error}\n{setting} hands this extension to torch's own build.",)


def is_forbidden() -> bool:
    """`CUBINET_COMPILE=never` holds for torch's compilers too."""
    return os.environ.get("CUBINET_COMPILE") == "never"


def hand_over(name: str, given: dict[str, Any]) -> Any:
    """Calls torch's own function of that name."""
    _native.count_compile()
    with edits_shown_to_torch():
        return torch_original(name)(**given)


def with_fallback(function: Callable[_Parameters, Any]) -> Callable[_Parameters, Any]:
    """What looks like the user's mistake is handed over too, since only nvcc can be sure."""

    @functools.wraps(function)
    def load_or_hand_over(*args: _Parameters.args, **kwargs: _Parameters.kwargs) -> Any:
        given = {
            name: _as_torch_takes_it(value)
            for name, value in by_keyword(function, *args, **kwargs).items()
        }
        load: Callable[..., Any] = function
        try:
            return load(**given)
        except (CompileError, ToolchainError) as error:
            if not is_wanted() or is_forbidden():
                name_the_fallback(error, is_installed=False)
                raise
            warn(f"using torch's own build, because of {str(error).splitlines()[0]}")
            return hand_over(function.__name__, given)

    return load_or_hand_over


def _as_torch_takes_it(value: object) -> object:
    """It needs strings and lists, and an iterator could be read only once."""
    if isinstance(value, Iterator | list | tuple):
        return [_as_torch_takes_it(each) for each in value]
    return os.fspath(value) if isinstance(value, os.PathLike) else value
