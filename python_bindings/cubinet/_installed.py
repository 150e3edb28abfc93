"""What an installed extension's loader calls. Wheels that exist depend on this name and format."""

import importlib.util
import os
import sys
from pathlib import Path
from typing import Any

import torch

from ._core.errors import Error, UnsupportedError
from ._install.description import FORMAT, inputs_of
from ._torch import fallback
from ._torch.extensions import is_started, load_extension


def load(name: str, description: dict[str, Any]) -> None:
    """Puts the extension in the place of the module `name`. Its paths are relative to that file."""
    if description["format"] > FORMAT:
        raise Error(f"{name} was packaged by a newer cubinet.\nRun: pip install --upgrade cubinet")
    loader = sys.modules[name]
    folder = os.path.dirname(os.path.abspath(str(loader.__file__)))
    inputs = inputs_of(description).with_paths(lambda path: os.path.join(folder, path))
    inputs.link_flags[:] = [each.replace("$ORIGIN", folder) for each in inputs.link_flags]
    try:
        load_extension(name, inputs, spare_cuda=hasattr(os, "fork"), is_installed=True).publish()
    except UnsupportedError as error:
        fallback.name_the_fallback(error, is_installed=True)
        raise
    for attribute in ("__file__", "__spec__", "__package__", "__loader__"):
        setattr(sys.modules[name], attribute, getattr(loader, attribute))


def load_library(path: str | os.PathLike[str]) -> None:
    """As `torch.ops.load_library`, which cannot open an extension's loader or its placeholder."""
    if is_started(os.fspath(path)):
        return
    file = Path(path).absolute()
    loader = file.with_name(file.name.partition(".")[0] + ".py")
    if not (file == loader or file.name.startswith(f"{loader.stem}.cubinet.")):
        type(torch.ops).load_library(torch.ops, path)  # type: ignore[no-untyped-call]
        return
    name = loader.stem
    package = next(
        (each for each in list(sys.modules.values()) if _is_in(each, loader.parent)), None
    )
    if package is not None:
        name = f"{package.__name__}.{name}"
    if name not in sys.modules:
        spec: Any = importlib.util.spec_from_file_location(name, loader)
        sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(sys.modules[name])
        except BaseException:
            del sys.modules[name]
            raise
    torch.ops.loaded_libraries.add(str(file))


def _is_in(module: object, folder: Path) -> bool:
    file = getattr(module, "__dict__", {}).get("__file__")
    return isinstance(file, str) and Path(file).absolute() == folder / "__init__.py"
