"""For a package that finds its extension's file, and gives it to `torch.ops.load_library`."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

_CALL = re.compile(rb"\btorch\.(?:ops|classes)\.load_library\b")
_OURS = b'__import__("cubinet._installed")._installed.load_library'
_SUFFIX = ".cubinet" + (".pyd" if os.name == "nt" else ".so")


def files_that_load(package: Path) -> Iterator[Path]:
    for path in package.rglob("*.py"):
        if _OURS in (text := path.read_bytes()) or _CALL.search(text):
            yield path


def redirect(package: Path, loader: Path) -> None:
    """Changes those calls in the copy that is to be installed, each on its own line.

    A search for the extension by its name finds the loader. One for `name*.so` finds a placeholder.
    """
    for path in files_that_load(package):
        path.write_bytes(_CALL.sub(_OURS, path.read_bytes()))
        placeholder_of(loader).write_text(f"cubinet loads {loader.name} in place of this file.\n")


def placeholder_of(loader: Path) -> Path:
    return loader.with_suffix(_SUFFIX)
