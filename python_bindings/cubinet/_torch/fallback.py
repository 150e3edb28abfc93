"""`CUBINET_FALLBACK=1`: what cubinet cannot build goes to torch's own build."""

import functools
import os
from collections.abc import Callable, Iterator
from typing import Any, ParamSpec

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


def _is_forbidden(error: Exception) -> bool:
    """A miss under `CUBINET_COMPILE=never` is no reason to start another compiler."""
    return os.environ.get("CUBINET_COMPILE") == "never" and not isinstance(error, UnsupportedError)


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
            if not is_wanted() or _is_forbidden(error):
                name_the_fallback(error, is_installed=False)
                raise
            warn(f"using torch's own build, because of {str(error).splitlines()[0]}")
            with edits_shown_to_torch():
                return torch_original(function.__name__)(**given)

    return load_or_hand_over


def _as_torch_takes_it(value: object) -> object:
    """It needs strings and lists, and an iterator could be read only once."""
    if isinstance(value, Iterator | list | tuple):
        return [_as_torch_takes_it(each) for each in value]
    return os.fspath(value) if isinstance(value, os.PathLike) else value
