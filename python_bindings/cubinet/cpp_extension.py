"""`torch.utils.cpp_extension`, with no compiler but NVRTC.

Its functions take torch's arguments. Those about linking and build folders have no effect, since
nothing is linked or written outside the cache.
"""

import os
from typing import TYPE_CHECKING, Any

from ._torch import fallback as _fallback
from ._torch.jit import load, load_inline
from ._torch.originals import torch_original

if TYPE_CHECKING:
    from ._install.building import BuildExtension, CppExtension, CUDAExtension

__all__ = ["BuildExtension", "CUDAExtension", "CppExtension", "load", "load_inline"]


def __getattr__(name: str) -> Any:
    """The helpers for `setup.py`, and torch's other names, so that one import can be switched."""
    if name.startswith("__"):
        raise AttributeError(name)
    if os.environ.get(_fallback.HANDED_OVER_VARIABLE):
        return torch_original(name)
    from ._install import building, setup_scripts

    if setup_scripts.is_running():
        setup_scripts.prepare()
    return getattr(building, name) if name in __all__ else torch_original(name)
