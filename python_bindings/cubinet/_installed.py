"""What an installed extension's loader calls. Wheels that exist depend on this name and format."""

import os
import sys
from collections.abc import Callable
from typing import Any

from . import _core, _fallback
from ._errors import Error, UnsupportedError
from ._extensions import Source, load_extension
from ._patching import is_cuda_file

FORMAT = 1


def with_paths(description: dict[str, Any], convert: Callable[[str], str]) -> dict[str, Any]:
    """A copy in which every path is converted. One that becomes empty is dropped."""
    return {
        **description,
        "sources": [convert(path) for path in description["sources"]],
        "include_dirs": list(filter(None, map(convert, description["include_dirs"]))),
        "host_flags": _core.convert_flag_paths(description["host_flags"], True, convert),
        "cuda_flags": _core.convert_flag_paths(description["cuda_flags"], False, convert),
    }


def arguments_of(description: dict[str, Any]) -> tuple[list[Source], object, object, object]:
    sources = [Source(path, "", is_cuda_file(path)) for path in description["sources"]]
    return (
        sources,
        description["host_flags"],
        description["cuda_flags"],
        description["include_dirs"],
    )


def load(name: str, description: dict[str, Any]) -> None:
    """Puts the extension in the place of the module `name`. Its paths are relative to that file."""
    if description["format"] > FORMAT:
        raise Error(f"{name} was packaged by a newer cubinet.\nRun: pip install --upgrade cubinet")
    loader = sys.modules[name]
    folder = os.path.dirname(os.path.abspath(str(loader.__file__)))
    placed = with_paths(description, lambda path: os.path.join(folder, path))
    try:
        load_extension(
            name,
            *arguments_of(placed),
            is_python_module=None,
            verbose=False,
            spare_cuda=hasattr(os, "fork"),
        )
    except UnsupportedError as error:
        _fallback.name_the_fallback(error, is_installed=True)
        raise
    for attribute in ("__file__", "__spec__", "__package__", "__loader__"):
        setattr(sys.modules[name], attribute, getattr(loader, attribute))
