"""Turns a setuptools `Extension` into a loader and a copy of the files that it needs."""

import os
import pprint
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ._errors import NoDeviceError, warn
from ._extensions import make_request
from ._installed import FORMAT, arguments_of, with_paths
from ._loading import as_list

LOADER_HEADING = "# Made by cubinet, which compiles this extension when it is first imported."
_HEADER_SUFFIXES = {".h", ".hh", ".hpp", ".hxx", ".cuh", ".inl", ".inc", ".def", ".cu", ".tpp"}


def describe(extension: Any) -> dict[str, Any]:
    """With the flags that setuptools and torch would have given each compiler."""
    given = extension.extra_compile_args
    flags = given if isinstance(given, dict) else {"cxx": given, "nvcc": given}
    macros = [
        f"-D{name}" if value is None else f"-D{name}={value}"
        for name, value in extension.define_macros
    ] + [f"-U{name}" for name in extension.undef_macros]
    inherited = " ".join(os.environ.get(name, "") for name in ("CFLAGS", "CXXFLAGS", "CPPFLAGS"))
    before, after = (os.environ.get(f"NVCC_{end}_FLAGS", "") for end in ("PREPEND", "APPEND"))
    description = {
        "format": FORMAT,
        "sources": list(_flattened(extension.sources)),
        "include_dirs": list(_flattened(extension.include_dirs)),
        "host_flags": ["-DNDEBUG", inherited.strip(), *macros, *_flattened(flags.get("cxx"))],
        "cuda_flags": [before, *macros, *_flattened(flags.get("nvcc")), after],
    }
    return with_paths(description, os.path.abspath)


def _flattened(values: object) -> Iterator[str]:
    for value in as_list(values):
        yield from _flattened(value) if isinstance(value, list | tuple) else [str(value)]


def check(name: str, description: dict[str, Any]) -> None:
    """Compiles and links, if there is a GPU or a named target. Runs none of its code."""
    request = make_request(name, *arguments_of(description))
    try:
        request.build().link()
    except NoDeviceError:
        if advice := request.survey()[3]:
            warn(advice)


def copy_sources(name: str, description: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Returns the description with paths that are relative to the parent of `folder`."""
    listed, searched, has_macro_includes, _ = make_request(
        name, *arguments_of(description)
    ).survey()
    files = {Path(os.path.normpath(path)) for path in listed}
    folders = {Path(os.path.normpath(path)) for path in searched if os.path.isdir(path)}
    if has_macro_includes:  # which may name any header, depending on the target
        for each in folders | {path.parent for path in files}:
            files |= set(_headers_under(each, skipped=folder))
    root = Path(os.path.commonpath([*folders, *(path.parent for path in files)]))

    shutil.rmtree(folder, ignore_errors=True)
    for path in files:
        (copy := folder / path.relative_to(root)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    for path in folders:  # a wheel has no empty folders, and `../x.h` may go through one
        if not (copy := folder / path.relative_to(root)).exists():
            copy.mkdir(parents=True)
            (copy / ".keep").touch()

    def relative(path: str) -> str:
        if Path(path) in files | folders:
            return (folder.name / Path(path).relative_to(root)).as_posix()
        return ""

    return with_paths(description, relative)


def _headers_under(folder: Path, skipped: Path) -> Iterator[Path]:
    for parent, children, names in os.walk(folder):
        children[:] = [
            child
            for child in children
            if not child.startswith(".")
            and not child.endswith(skipped.suffix)
            and not Path(parent, child, "pyvenv.cfg").exists()
        ]
        yield from (Path(parent, name) for name in names if Path(name).suffix in _HEADER_SUFFIXES)


def write_loader(path: Path, description: dict[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    text = pprint.pformat(description, width=100, sort_dicts=False)
    lines = [
        LOADER_HEADING,
        "import cubinet._installed",
        "",
        f"cubinet._installed.load(__name__, {text})",
    ]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
