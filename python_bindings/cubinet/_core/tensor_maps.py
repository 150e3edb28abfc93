"""Descriptors for Hopper's copy engine (TMA)."""

import operator
from collections.abc import Sequence

from . import _native
from .errors import ArgumentError


def tensor_map(
    tensor: object,
    box: int | Sequence[int],
    *,
    swizzle: int | None = None,
    element_strides: Sequence[int] = (),
    l2_promotion: int | None = None,
    fill_nan: bool = False,
) -> _native.TensorMap:
    """A `CUtensorMap` for tiles of the shape `box`, in the tensor's own order of dimensions.

    A kernel's coordinates are in the reverse order. `swizzle` and `l2_promotion` are in bytes. What
    lies outside the tensor reads as 0, or with `fill_nan` as NaN.
    """
    try:
        sizes = [*map(operator.index, box if isinstance(box, Sequence) else [box])]
        steps = [*map(operator.index, element_strides)]
        widths = operator.index(swizzle or 0), operator.index(l2_promotion or 0)
    except TypeError as error:
        raise ArgumentError(f"tensor_map: {error}.\nGive integers, as in swizzle=128.") from None
    return _native.map_tensor(tensor, sizes, steps, *widths, bool(fill_nan))
