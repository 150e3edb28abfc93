"""torch's helpers for `setup.py`. Each extension becomes a loader and its sources.

This module may be imported from within `import torch`, so it defers what depends on torch.
"""

import contextlib
import importlib
import importlib.machinery
import os
from collections.abc import Collection
from pathlib import Path
from typing import Any

import setuptools
from setuptools.command.build_ext import build_ext
from setuptools.errors import CompileError

from .._core.errors import Error, warn
from .._core.source_files import is_cuda_file
from .._torch import fallback
from . import library_loads
from .foreign_builds import REPORT_VARIABLE
from .setuptools_inputs import inputs_of


class _TorchExtension(setuptools.Extension):
    """Any other kind, such as Cython's, is built as usual unless it has CUDA sources."""


class _Failure(CompileError):
    """A failure of cubinet's, in the class that lets setuptools skip an optional extension."""


def CppExtension(name: str, sources: Any, *args: Any, **kwargs: Any) -> setuptools.Extension:
    """Takes torch's arguments. `dlink` has no effect, since `-rdc` links device code."""
    for keyword in ("dlink", "dlink_libraries"):
        kwargs.pop(keyword, None)
    return _TorchExtension(name, [os.fspath(path) for path in sources], *args, **kwargs)


def CUDAExtension(name: str, sources: Any, *args: Any, **kwargs: Any) -> setuptools.Extension:
    """The same as `CppExtension`, since a file's suffix says whether it is CUDA."""
    return CppExtension(name, sources, *args, **kwargs)


def is_ours(extension: Any) -> bool:
    return isinstance(extension, _TorchExtension) or any(map(is_cuda_file, extension.sources))


class BuildExtension(build_ext):
    """A `build_ext` that runs no compiler. In place, a loader refers to the original sources."""

    use_ninja = False
    no_python_abi_suffix = False
    _built: Collection[str] = ()

    @classmethod
    def with_options(cls, **options: Any) -> type["BuildExtension"]:
        """A subclass whose constructor gets these too. setuptools makes them attributes."""

        def construct(self: Any, *args: Any, **kwargs: Any) -> None:
            cls.__init__(self, *args, **kwargs | options)

        return type(cls.__name__, (cls,), {"__init__": construct})

    def initialize_options(self) -> None:
        super().initialize_options()
        # On the instance, since a subclass may have its own way to name a library.
        vars(self)["get_ext_filename"] = self._filename_of

    def _filename_of(self, fullname: str) -> str:
        # setuptools asks both by the whole name and by its last part.
        for extension in filter(is_ours, self.extensions or []):
            if f".{self.get_ext_fullname(extension.name)}".endswith(f".{fullname}"):
                return os.path.join(*fullname.split(".")) + ".py"
        return str(type(self).get_ext_filename(self, fullname))  # type: ignore[no-untyped-call]

    def run(self) -> None:
        self._in_place = bool(self.inplace)  # setuptools hides it while it builds
        try:
            for extension in filter(is_ours, self.extensions if self._in_place else []):
                _check_place(Path(self.get_ext_fullpath(extension.name)))
            self.force = self.force or self._in_place
            super().run()
        except (Error, _Failure) as error:
            if report := os.environ.get(REPORT_VARIABLE):
                Path(report).write_text(str(error), encoding="utf-8")
            raise CompileError(str(error)) from None
        wheel: Any = self.distribution.command_obj.get("bdist_wheel")
        if wheel is not None and not self._in_place and all(map(is_ours, self.extensions)):
            wheel.root_is_pure = True
            # Without the second, a project that has only extensions would install nothing.
            vars(self.distribution).update(
                has_ext_modules=lambda: False, has_pure_modules=lambda: True
            )

    def build_extensions(self) -> None:
        from . import packaging

        if ours := list(filter(is_ours, self.extensions)):
            self.parallel = None  # `check` sets variables, which setuptools' threads would share
        # A subclass's method may change each one's flags.
        if len(ours) > 1 and type(self).build_extension is BuildExtension.build_extension:
            with contextlib.suppress(Error):
                names = (self.get_ext_fullname(each.name) for each in ours)
                inputs = (inputs_of(each, self.compiler) for each in ours)
                self._built = packaging.compile_side_by_side(dict(zip(names, inputs, strict=True)))
        super().build_extensions()

    def build_extension(self, ext: Any) -> None:
        if not is_ours(ext):
            super().build_extension(ext)
            return
        from . import packaging

        name = self.get_ext_fullname(ext.name)
        loader = Path(self.get_ext_fullpath(ext.name))
        try:
            inputs = inputs_of(ext, self.compiler)
            if name not in self._built:
                packaging.check(name, inputs)
        except Error as error:
            fallback.name_the_fallback(error, is_installed=True)
            raise _Failure(str(error)) from None
        if not self._in_place:
            inputs = packaging.copy_sources(name, inputs, loader.with_suffix(".cubinet"))
        for earlier_build in _native_modules(loader):
            earlier_build.unlink()
        packaging.write_loader(loader, inputs)
        if "." in name:
            self._serve_load_library(name, loader)

    def _serve_load_library(self, name: str, loader: Path) -> None:
        package = name.partition(".")[0]
        if not self._in_place:
            library_loads.redirect(Path(self.build_lib, package), loader)
            return
        sources: Any = self.get_finalized_command("build_py")
        if any(library_loads.files_that_load(Path(sources.get_package_dir(package)))):
            warn(
                f"{package} calls torch.ops.load_library, which cannot open an extension that is "
                "built in place.\nStart programs with `cubinet run`, or install it without -e."
            )

    def get_outputs(self) -> list[str]:
        outputs = super().get_outputs()
        folders = (Path(output).with_suffix(".cubinet") for output in outputs)
        files = [path for each in folders for path in each.rglob("*")]
        files += (library_loads.placeholder_of(Path(output)) for output in outputs)
        return outputs + [str(path) for path in files if path.is_file()]


def replace_torchs_helpers() -> None:
    helpers = vars(importlib.import_module("torch.utils.cpp_extension"))
    helpers.update({each.__name__: each for each in (BuildExtension, CppExtension, CUDAExtension)})


def _native_modules(loader: Path) -> list[Path]:
    """Python would import one of these in place of the loader."""
    names = (loader.stem + suffix for suffix in importlib.machinery.EXTENSION_SUFFIXES)
    return [path for name in names if (path := loader.with_name(name)).exists()]


def _check_place(loader: Path) -> None:
    from . import packaging

    for path in _native_modules(loader):
        raise Error(f"{path} is an earlier build, and would hide the new one.\nRemove it.")
    if loader.exists() and not loader.read_bytes().startswith(packaging.LOADER_HEADING.encode()):
        raise Error(f"the extension's loader would replace {loader}.\nMove that file away.")
