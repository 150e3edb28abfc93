"""What stand_ins/paddle asks for. A name that starts with `run_` may change a tensor."""

from typing import Any

import paddle
from paddle.base import core

from .._core.errors import describe_error as describe_error  # a request
from .values import make_dtype


def call(name: str, *arguments: object) -> object:
    """C++'s functions know nothing of mixed precision."""
    with paddle.amp.auto_cast(enable=False):
        return getattr(paddle._C_ops, name)(*arguments)


def empty(shape: list[int], dtype: object, place: object) -> object:
    return paddle._C_ops.empty(shape, dtype, place)


def name_dtype(number: int) -> str:
    return str(make_dtype(number).name).lower()


def contiguous(tensor: Any) -> Any:
    return tensor if tensor.is_contiguous() else tensor.detach().contiguous()


def copy_to(tensor: Any, place: object, blocks: bool) -> object:
    return tensor._copy_to(place, blocks)


def rows(tensor: Any, first: int, end: int) -> object:
    return tensor._slice(first, end)


def run_copy(tensor: Any, source: object, blocks: bool) -> None:
    tensor.copy_(source, blocks)


def run_resize(tensor: Any, shape: list[int]) -> None:
    tensor.get_tensor()._set_dims(shape)


def run_allocation(tensor: Any, place: object, dtype: Any) -> None:
    old_name = paddle.pir.core.datatype_to_vartype.get(dtype) or getattr(
        core.VarDesc.VarType, dtype.name
    )
    tensor.get_tensor()._mutable_data(place, old_name)
