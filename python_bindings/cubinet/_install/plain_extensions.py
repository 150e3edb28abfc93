"""Builds a plain C, C++ or pybind11 `Extension` into an ordinary module, where no compiler is."""

import os
import shlex
import shutil
import sys
import sysconfig
from pathlib import Path
from typing import Any

from setuptools.command.build_ext import build_ext
from setuptools.errors import CompileError

from .._core.errors import Error
from .setuptools_inputs import inputs_of

_SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".c++")


def lacks_a_compiler() -> bool:
    commands = (os.environ.get(name) or sysconfig.get_config_var(name) for name in ("CC", "CXX"))
    programs = (shlex.split(each)[0] for each in commands if each)
    return sys.platform == "linux" and not all(map(shutil.which, programs))


def take_over(distribution: Any) -> None:
    """A project's own command still runs, since it derives from setuptools'."""
    usual = build_ext.build_extension

    def build_extension(command: Any, extension: Any) -> None:
        if not all(str(each).endswith(_SUFFIXES) for each in extension.sources):
            return usual(command, extension)
        request = inputs_of(extension, command.compiler).request(extension.name, "")
        try:
            code = request.build_library()
        except Error as error:
            raise CompileError(str(error)) from None
        module = Path(command.get_ext_fullpath(extension.name))
        module.parent.mkdir(parents=True, exist_ok=True)
        module.unlink(missing_ok=True)  # it may be in use
        module.write_bytes(code)

    setattr(build_ext, "build_extension", build_extension)  # noqa: B010
    # pybind11's only asks the compiler for its latest standard.
    if getattr(distribution.cmdclass.get("build_ext"), "__module__", "").startswith("pybind11."):
        del distribution.cmdclass["build_ext"]
