"""Load CUDA kernels from source, with NVRTC as the only compiler."""

from ._core._native import Kernel, Pointer, Strided
from ._core._native import version as __version__
from ._core.errors import (
    ArgumentError,
    CompileError,
    Diagnostic,
    Error,
    LaunchError,
    NoDeviceError,
    ToolchainError,
    UnsupportedError,
)
from ._core.extension_kernels import kernels_of
from ._core.folders import get_cmake_dir, get_include
from ._core.inspection import Binary
from ._core.loading import Stats, add_bundle, compile_kernel, load_kernel, load_module, stats
from ._core.module import Module, Variable
from ._core.tensor_maps import tensor_map
from ._core.tuning import autotune
from ._jax.operators import jax_op
from ._torch.custom_ops import custom_op
from ._torch.patching import patch_torch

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
    "Strided",
    "ToolchainError",
    "UnsupportedError",
    "Variable",
    "__version__",
    "add_bundle",
    "autotune",
    "compile_kernel",
    "custom_op",
    "get_cmake_dir",
    "get_include",
    "jax_op",
    "kernels_of",
    "load_kernel",
    "load_module",
    "patch_torch",
    "stats",
    "tensor_map",
]
