"""`paddle.utils.cpp_extension.load`, with no compiler but NVRTC."""

from ._paddle.loading import load

__all__ = ["load"]
