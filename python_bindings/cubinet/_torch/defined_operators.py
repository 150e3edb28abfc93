"""What `custom_op` adds to torch's operator: autocast, `torch.func` and copying."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch._library.custom_ops import CustomOpDef

from .._core.pickling import with_functions
from .._core.templates import Parameter

# `custom_op`, its kernel or function, and its keywords.
_Origin = tuple[Callable[..., Any], object, dict[str, Any]]

_defined: dict[str, "Operator"] = {}
_pickling = threading.local()


class Operator(CustomOpDef):
    _origin: _Origin
    _transformable: Any

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if not torch._C._are_functorch_transforms_active() or self._transformable is None:
            return self._opoverload(*args, **kwargs)
        later = self._opoverload._schema.arguments[len(args) :]
        rest = [kwargs.pop(each.name, each.default_value) for each in later]
        # A keyword that is left over is one for torch to refuse.
        return (
            self._opoverload(*args, **kwargs) if kwargs else self._transformable.apply(*args, *rest)
        )

    def __deepcopy__(self, memo: object) -> "Operator":
        return self

    def __reduce__(self) -> tuple[object, ...]:
        under_way = vars(_pickling).setdefault("names", set())
        if self._qualname in under_way:  # its own backward calls it
            return partial, (_call_defined, self._qualname)
        under_way.add(self._qualname)
        try:
            return _find_or_define, (
                self._qualname,
                with_functions(_define, self._qualname, *self._origin),
            )
        finally:
            under_way.remove(self._qualname)


def adopt(operator: Any, inputs: list[Parameter], origin: _Origin) -> None:
    operator.__class__ = Operator
    operator._origin = origin
    schema = operator._opoverload._schema
    is_plain = not schema.is_mutable and not any(each.kwarg_only for each in schema.arguments)
    operator._transformable = _as_autograd_function(operator) if is_plain else None
    _defined[operator._qualname] = operator
    groups = [
        [at for at, each in enumerate(inputs) if each.item == item]
        for item in {each.item for each in inputs} - {""}
    ]
    if groups := [group for group in groups if len(group) > 1]:
        for device in ("cuda", "cpu"):
            cast = partial(_under_autocast, operator._opoverload, inputs, groups, device)
            operator._lib.impl(operator._name, cast, f"Autocast{device.upper()}")


def _call_defined(qualname: str, *args: object, **kwargs: object) -> object:
    return _defined[qualname](*args, **kwargs)


def _find_or_define(qualname: str, definition: Any) -> object:
    return _defined.get(qualname) or definition[0](*definition[1])


def _define(qualname: str, custom_op: Callable[..., Any], target: object, keywords: Any) -> object:
    """Unpickling its functions may have imported the module that defines it."""
    return _defined.get(qualname) or custom_op(qualname, target, **keywords)


def _as_autograd_function(operator: Any) -> Any:
    """`torch.func` refuses the one that torch makes, which has no `setup_context`."""

    def setup_context(ctx: Any, inputs: tuple[object, ...], output: object) -> None:
        if operator._setup_context_fn:
            operator._setup_context_fn(ctx=ctx, inputs=inputs, output=output)

    def backward(ctx: Any, *gradients: object) -> object:
        if operator._backward_fn is None:
            raise RuntimeError(f"{operator._qualname} has no backward.\nGive custom_op one.")
        return operator._backward_fn(ctx, *gradients)

    methods: dict[str, Callable[..., object]] = {
        "forward": lambda *args: operator._opoverload(*args),
        "setup_context": setup_context,
        "backward": backward,
    }
    members = {name: staticmethod(method) for name, method in methods.items()}
    return type(operator._name, (torch.autograd.Function,), {"generate_vmap_rule": True, **members})


def _under_autocast(
    overload: Any, inputs: list[Parameter], groups: list[list[int]], device: str, *given: Any
) -> object:
    """Tensors that must share a type, and do not, take autocast's or a written one's."""
    arguments = list(given)
    for group in groups:
        reals = [at for at in group if given[at] is not None and given[at].is_floating_point()]
        dtypes = {given[at].dtype for at in reals}
        if len(dtypes) < 2 or torch.float64 in dtypes:
            continue
        written = (given[at].dtype for at in reals if inputs[at].may_write)
        dtype = next(written, torch.get_autocast_dtype(device))
        for at in reals:
            arguments[at] = given[at] if inputs[at].may_write else given[at].to(dtype)
    key = getattr(torch._C.DispatchKey, f"Autocast{device.upper()}")
    with torch._C._ExcludeDispatchKeyGuard(torch._C.DispatchKeySet(key)):
        return overload(*arguments)
