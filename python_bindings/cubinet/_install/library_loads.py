"""For a package that finds its extension's file, and gives it to `torch.ops.load_library`."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

_CALL = re.compile(rb"\btorch\.(?:ops|classes)\.load_library\b")
_OURS = b'__import__("cubinet._installed")._installed.load_library'
_SUFFIX = ".cubinet" + (".pyd" if os.name == "nt" else ".so")
_SUFFIXES = re.compile(rb"(?<![\w.*])(?:importlib\.)?machinery\.EXTENSION_SUFFIXES\b")


def files_that_load(package: Path) -> Iterator[Path]:
    for path in package.rglob("*.py"):
        if _OURS in (text := path.read_bytes()) or _CALL.search(text):
            yield path


def redirect(package: Path, loader: Path) -> None:
    """Changes those calls in the copy that is to be installed, each on its own line.

    A search for the extension by its name finds the loader. One for `name*.so`, or by Python's
    suffixes for a library, finds a placeholder.
    """
    if not any(files_that_load(package)):
        return
    for path in package.rglob("*.py"):
        text = path.read_bytes()
        changed = _SUFFIXES.sub(rb'[*\g<0>, "%b"]' % _SUFFIX.encode(), _CALL.sub(_OURS, text))
        if changed != text:
            path.write_bytes(changed)
    placeholder_of(loader).write_text(f"cubinet loads {loader.name} in place of this file.\n")


def placeholder_of(loader: Path) -> Path:
    return loader.with_suffix(_SUFFIX)
