"""The flags that nvcc gets in torch's build, besides an extension's own."""

import contextlib
import importlib
import os
import sys
from collections.abc import Iterator

_LIST = "COMMON_NVCC_FLAGS"
_OURS, _TORCHS = "cubinet.cpp_extension", "torch.utils.cpp_extension"
# Every extension's CUDA files are compiled with these, unless a flag undefines them.
_MACROS = (
    "__CUDA_NO_HALF_OPERATORS__",
    "__CUDA_NO_HALF_CONVERSIONS__",
    "__CUDA_NO_BFLOAT16_CONVERSIONS__",
    "__CUDA_NO_HALF2_OPERATORS__",
)
_DEFAULT = (*(f"-D{macro}" for macro in _MACROS), "--expt-relaxed-constexpr")


def _list_in(module: str) -> list[str] | None:
    """Nobody has edited that of a module which is not imported."""
    found: list[str] | None = getattr(sys.modules.get(module), "__dict__", {}).get(_LIST)
    return found


def _edits() -> list[str]:
    """Only how the list differs from torch's default, so that the default is in no key."""
    lists = (each for each in map(_list_in, (_OURS, _TORCHS)) if each is not None)
    flags = [str(flag) for flag in next(lists, _DEFAULT)]
    removed = [f"-U{macro}" for macro in _MACROS if f"-D{macro}" not in flags]
    return removed + [flag for flag in flags if flag not in _DEFAULT]


def around(flags: list[str]) -> list[str]:
    before, after = (os.environ.get(f"NVCC_{end}_FLAGS") for end in ("PREPEND", "APPEND"))
    return [*filter(None, [before]), *_edits(), *flags, *filter(None, [after])]


def cuda_folders() -> list[str]:
    """What torch searches for an extension with CUDA sources, besides the toolkit."""
    return list(filter(None, [os.environ.get("CUDA_INC_PATH")]))


@contextlib.contextmanager
def edits_shown_to_torch() -> Iterator[None]:
    """A list that was edited in place is torch's own. One that was assigned to ours is not."""
    torchs = vars(importlib.import_module(_TORCHS))
    original, ours = torchs[_LIST], _list_in(_OURS)
    torchs[_LIST] = original if ours is None else ours
    try:
        yield
    finally:
        torchs[_LIST] = original
