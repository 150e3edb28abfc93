"""Load CUDA kernels from source, with NVRTC as the only compiler."""

from ._core import Kernel, Pointer
from ._core import version as __version__
from ._custom_ops import custom_op
from ._errors import (
    ArgumentError,
    CompileError,
    Diagnostic,
    Error,
    LaunchError,
    NoDeviceError,
    ToolchainError,
    UnsupportedError,
)
from ._loading import Binary, Stats, compile_kernel, load_kernel, load_module, stats
from ._module import Module, Variable
from ._patching import patch_torch

__all__ = [
    "ArgumentError",
    "Binary",
    "CompileError",
    "Diagnostic",
    "Error",
    "Kernel",
    "LaunchError",
    "Module",
    "NoDeviceError",
    "Pointer",
    "Stats",
    "ToolchainError",
    "UnsupportedError",
    "Variable",
    "__version__",
    "compile_kernel",
    "custom_op",
    "load_kernel",
    "load_module",
    "patch_torch",
    "stats",
]
