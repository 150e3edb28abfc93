"""Reads a setuptools `Extension`. It imports no torch."""

import os
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .._core.extension_inputs import Inputs, Source
from .._core.recipes import as_list
from .._core.source_files import is_cuda_file
from .._torch import nvcc_flags

_LIMITED_API = "0x030A0000"  # torch's oldest Python


def inputs_of(extension: Any, compiler: Any) -> Inputs:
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
    return Inputs(
        [Source(path, "", is_cuda_file(path)) for path in sources],
        [*release, inherited.strip(), *macros, *_flattened(flags.get("cxx")), *searched],
        nvcc_flags.around([*macros, *_flattened(flags.get("nvcc"))]) + searched,
        folders,
        _link_flags(extension, compiler),
    ).with_paths(os.path.abspath)


def _link_flags(extension: Any, compiler: Any) -> list[str]:
    def both(name: str) -> Iterator[str]:
        return _flattened([getattr(extension, name), getattr(compiler, name)])

    return [
        *(f'"{each}"' for each in _flattened([extension.extra_objects, compiler.objects])),
        *(f'-L"{each}"' for each in both("library_dirs")),
        *(f'-Wl,-rpath,"{each}"' for each in both("runtime_library_dirs")),
        *(f"-l{each}" for each in both("libraries")),
        *_flattened(extension.extra_link_args),
        os.environ.get("LDFLAGS", ""),
    ]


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
