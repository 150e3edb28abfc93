"""Triton reads a kernel from its file, at the module's top level."""

import triton
import triton.language as tl


@triton.jit
def add(a, b, total, n, extra: tl.constexpr):
    at = tl.arange(0, 32)
    tl.store(total + at, tl.load(a + at, at < n) + tl.load(b + at, at < n) + extra, at < n)
