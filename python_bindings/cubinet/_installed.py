"""What an installed extension's loader calls. Wheels that exist depend on this name and format."""

import os
import sys
from typing import Any

from ._core.errors import Error, UnsupportedError
from ._install.description import FORMAT, arguments_of, with_paths
from ._torch import fallback
from ._torch.extensions import load_extension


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
        fallback.name_the_fallback(error, is_installed=True)
        raise
    for attribute in ("__file__", "__spec__", "__package__", "__loader__"):
        setattr(sys.modules[name], attribute, getattr(loader, attribute))
