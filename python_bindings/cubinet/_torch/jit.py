"""`load` and `load_inline`, with torch's arguments."""

import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from .._core import _native
from .._core.errors import UnsupportedError
from .._core.extension_inputs import Inputs, Source, strings
from .._core.recipes import StrPath, as_list
from .._core.source_files import is_cuda_file, source_paths
from . import fallback, nvcc_flags
from .extensions import load_extension

_Flags = Sequence[str] | None


@fallback.with_fallback
def load(
    name: str,
    sources: StrPath | Iterable[StrPath],
    extra_cflags: _Flags = None,
    extra_cuda_cflags: _Flags = None,
    extra_sycl_cflags: _Flags = None,
    extra_ldflags: _Flags = None,
    extra_include_paths: Iterable[StrPath] | None = None,
    build_directory: StrPath | None = None,
    verbose: bool = False,
    with_cuda: bool | None = None,
    with_sycl: bool | None = None,
    is_python_module: bool = True,
    is_standalone: bool = False,
    keep_intermediates: bool = True,
) -> Any:
    """Loads an extension from files. Returns its module, or a path if not `is_python_module`."""
    paths = source_paths(name, sources)
    if is_standalone and is_python_module:
        raise ValueError("`is_python_module` and `is_standalone` are mutually exclusive.")
    if is_standalone or with_sycl or any(path.endswith(".sycl") for path in paths):
        raise UnsupportedError(f"{name}: cubinet builds neither executables nor SYCL.")
    inputs = Inputs(
        [Source(path, "", is_cuda_file(path)) for path in paths],
        strings(extra_cflags),
        nvcc_flags.around(strings(extra_cuda_cflags)),
        _folders(extra_include_paths, any(map(is_cuda_file, paths))),
        strings(extra_ldflags),
    )
    return _load(name, inputs, build_directory, verbose, is_python_module)


@fallback.with_fallback
def load_inline(
    name: str,
    cpp_sources: str | Sequence[str],
    cuda_sources: str | Sequence[str] | None = None,
    sycl_sources: str | Sequence[str] | None = None,
    functions: str | Sequence[str] | Mapping[str, str] | None = None,
    extra_cflags: _Flags = None,
    extra_cuda_cflags: _Flags = None,
    extra_sycl_cflags: _Flags = None,
    extra_ldflags: _Flags = None,
    extra_include_paths: Iterable[StrPath] | None = None,
    build_directory: StrPath | None = None,
    verbose: bool = False,
    with_cuda: bool | None = None,
    with_sycl: bool | None = None,
    is_python_module: bool = True,
    with_pytorch_error_handling: bool = True,
    keep_intermediates: bool = True,
    use_pch: bool = False,
    no_implicit_headers: bool = False,
    gil_not_used: bool = False,
) -> Any:
    """Loads an extension from text. `functions` names those to bind, or maps them to docstrings."""
    if sycl_sources or with_sycl:
        raise UnsupportedError(f"{name}: cubinet does not build SYCL.")
    forced = [] if no_implicit_headers else ["-include", "torch/extension.h"]
    host = "\n".join([*map(str, as_list(cpp_sources)), *_bindings(functions)])
    sources = [Source("", host, is_cuda=False)]
    if cuda_sources:
        sources.append(Source("", "\n".join(map(str, as_list(cuda_sources))), is_cuda=True))
    # torch writes the text to files in this folder, so headers there are found.
    folders = [*strings(build_directory), *_folders(extra_include_paths, bool(cuda_sources))]
    inputs = Inputs(
        sources,
        [*forced, *strings(extra_cflags)],
        [*forced, *nvcc_flags.around(strings(extra_cuda_cflags))],
        folders,
        strings(extra_ldflags),
    )
    return _load(name, inputs, build_directory, verbose, is_python_module)


def _load(
    name: str, inputs: Inputs, folder: StrPath | None, verbose: bool, is_python_module: bool
) -> Any:
    started = load_extension(name, inputs, verbose=verbose, may_fall_back=fallback.is_wanted())
    library = None
    if folder and sys.platform == "linux":
        from . import launchers

        library = launchers.write(name, inputs, started.code.exports, Path(folder))
    if not is_python_module:
        # torch returns the library's path. Our own exists, and loading it again does nothing.
        return library or str(_native.__file__)
    if not started.contents.has_module:
        raise ImportError(
            f"{name} has no PYBIND11_MODULE.\nAdd one, or pass is_python_module=False.", name=name
        )
    module = started.publish()
    module.__file__ = library or module.__file__
    return module


def _folders(given: object, has_cuda: bool) -> list[str]:
    folders = [str(folder).strip() for folder in as_list(given)]
    return folders + nvcc_flags.cuda_folders() if has_cuda else folders


def _literal(doc: str) -> str:
    """torch writes a docstring between quotes as it is, so its escapes are C++'s."""
    is_cpp = re.fullmatch(r"""(?:[^"\\\n]|\\[nt"'\\])*""", doc) if "\\" in doc else None
    return f'"{doc}"' if is_cpp else f'R"doc({doc})doc"'


def _bindings(functions: str | Sequence[str] | Mapping[str, str] | None) -> list[str]:
    if functions is None:
        return []
    docs = (
        functions
        if isinstance(functions, Mapping)
        else {each: each for each in map(str, as_list(functions))}
    )
    definitions = [f'm.def("{each}", {each}, {_literal(str(doc))});' for each, doc in docs.items()]
    return ["PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {", *definitions, "}"]
