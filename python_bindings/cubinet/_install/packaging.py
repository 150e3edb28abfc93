"""Turns a setuptools `Extension` into a loader and a copy of the files that it needs."""

import os
import pprint
import shutil
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest import mock

from .._core import _native
from .._core.errors import NoDeviceError, ToolchainError, warn
from .._core.recipes import as_list
from .._core.source_files import is_cuda_file
from .._torch import fallback, nvcc_flags
from .._torch.extensions import make_request
from .description import FORMAT, arguments_of, with_paths

LOADER_HEADING = "# Made by cubinet, which compiles this extension when it is first imported."
_LIMITED_API = "0x030A0000"  # torch's oldest Python
_HEADER_SUFFIXES = {".h", ".hh", ".hpp", ".hxx", ".cuh", ".inl", ".inc", ".def", ".cu", ".tpp"}


def describe(extension: Any, compiler: Any) -> dict[str, Any]:
    """With the flags that setuptools and torch would have given each compiler.

    `compiler` is setuptools' own, which holds what `setup()` and `build_ext`'s options set.
    """
    given = extension.extra_compile_args
    flags = given if isinstance(given, dict) else {"cxx": given, "nvcc": given}
    undefined = [(name,) for name in extension.undef_macros]
    macros = [_flag_for(*each) for each in (*extension.define_macros, *undefined, *compiler.macros)]
    if extension.py_limited_api:
        macros.append(f"-DPy_LIMITED_API={_LIMITED_API}")
    # MSVC's options are not known before it has been found. They have NDEBUG.
    built_in = getattr(compiler, "compiler_so", None) or ["-DNDEBUG"]
    release = ["-DNDEBUG"] if "-DNDEBUG" in built_in else []
    inherited = " ".join(os.environ.get(name, "") for name in ("CFLAGS", "CXXFLAGS", "CPPFLAGS"))
    sources = list(_flattened(extension.sources))
    folders = [
        *_flattened(extension.include_dirs),
        *(nvcc_flags.cuda_folders() if any(map(is_cuda_file, sources)) else []),
        *(each for each in _flattened(compiler.include_dirs) if not _is_pythons(each)),
    ]
    # The variables will be gone by the time of an import.
    searched = [
        f'{flag} "{folder}"'
        for flag, name in (("-I", "CPATH"), ("-isystem", "CPLUS_INCLUDE_PATH"))
        for folder in filter(None, os.environ.get(name, "").split(os.pathsep))
    ]
    description = {
        "format": FORMAT,
        "sources": sources,
        "include_dirs": folders,
        "host_flags": [
            *release,
            inherited.strip(),
            *macros,
            *_flattened(flags.get("cxx")),
            *searched,
        ],
        "cuda_flags": nvcc_flags.around([*macros, *_flattened(flags.get("nvcc"))]) + searched,
    }
    return with_paths(description, os.path.abspath)


def _flag_for(name: str, *value: object) -> str:
    """As in setuptools, a macro with no value is undefined, and one with None is 1."""
    if not value:
        return f"-U{name}"
    return f"-D{name}" if value[0] is None else f"-D{name}={value[0]}"


def _is_pythons(folder: str) -> bool:
    """setuptools adds Python's folders, and a virtual environment's, which is mostly empty."""
    if folder == os.path.join(sys.exec_prefix, "include"):
        return not any(path.is_file() for path in Path(folder).rglob("*"))
    return folder in map(sysconfig.get_path, ("include", "platinclude"))


def _flattened(values: object) -> Iterator[str]:
    for value in as_list(values):
        yield from _flattened(value) if isinstance(value, list | tuple) else [str(value)]


def check(name: str, description: dict[str, Any]) -> None:
    """Compiles and links for the GPU or, with none, each named target. Runs none of its code."""
    request = make_request(name, *arguments_of(description))

    def build(target: str) -> None:
        with mock.patch.dict(os.environ, CUBINET_ARCH=target, TORCH_CUDA_ARCH_LIST=""):
            request.build(all_kernels=fallback.is_wanted()).link()

    try:
        return build(os.environ.get("CUBINET_ARCH", ""))
    except NoDeviceError:
        is_pretended = os.environ.get("TORCH_CUDA_ARCH_LIST") == os.environ.get(
            "_CUBINET_PRETENDED"
        )
        targets = [] if is_pretended else _native.targets_for_torch()
    if not targets and fallback.is_wanted():  # it would be too late at the first import
        targets = ["sm_80"]
    if not targets and (advice := request.survey()[3]):
        warn(advice)
    # An image's list often has GPUs that are too old for its NVRTC.
    refused = []
    for target in targets:
        try:
            build(target)
        except ToolchainError as error:
            refused.append(error)
            warn(f"{name} was not compiled for {target}: {error}")
    if refused and len(refused) == len(targets):
        raise refused[-1]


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
