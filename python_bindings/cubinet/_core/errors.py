"""What cubinet raises and warns."""

import os
import sys
import warnings
from collections.abc import Sequence
from types import FrameType
from typing import NamedTuple

PACKAGE_FOLDER = os.path.dirname(os.path.dirname(__file__))


class Diagnostic(NamedTuple):
    """One compiler error. `line` and `column` count from 1, and are 0 where unknown."""

    file: str
    line: int
    column: int
    message: str


class Error(RuntimeError):
    """The base of cubinet's errors."""

    __module__ = "cubinet"


class CompileError(Error):
    """The source did not compile, or the compiler crashed or ran out of time."""

    __module__ = "cubinet"

    def __init__(self, message: str, log: str = "", diagnostics: Sequence[Diagnostic] = ()) -> None:
        super().__init__(message)
        self.log = log
        self.diagnostics = list(diagnostics)


class UnsupportedError(CompileError):
    """The source uses something that nvcc accepts and cubinet does not."""

    __module__ = "cubinet"


class ArgumentError(Error, TypeError):
    """An argument was refused; nothing was launched."""

    __module__ = "cubinet"


class LaunchError(Error):
    """The device cannot run this launch, or the driver reported a failure."""

    __module__ = "cubinet"


class ToolchainError(Error):
    """NVRTC or one of its headers is missing or unsuitable."""

    __module__ = "cubinet"


class NoDeviceError(Error):
    """There is no NVIDIA driver or no GPU."""

    __module__ = "cubinet"


def describe_error(error: BaseException, is_pythons: bool) -> tuple[bytes, bytes] | None:
    """Its text and classes as stand_ins/throw.h has them, or None if host code may not catch it."""
    if not isinstance(error, Exception) or isinstance(error, UnsupportedError):
        return None
    name, text = type(error).__name__, str(error)
    if is_pythons:
        bases = (each.__name__ for each in type(error).__mro__)
        name, text = f"{name} pybind11::error_already_set {' '.join(bases)}", f"{name}: {text}"
    return text.encode(errors="backslashreplace"), name.encode()


def warn(message: str) -> None:
    """Warns at the first line outside this package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame is not None and frame.f_code.co_filename.startswith(PACKAGE_FOLDER + os.sep):
        frame = frame.f_back
        level += 1
    warnings.warn(f"cubinet: {message}", stacklevel=level)
