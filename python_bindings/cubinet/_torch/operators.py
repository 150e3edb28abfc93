"""Calls the overload of an ATen operator that C++ has chosen.

Host code imports each under a name such as `cubinet_aten.sum.dim_IntList.self.dim.0keepdim.0dtype`,
with a `J` for each dot: the C++ namespace, the operator, its overload, and the parameters in C++'s
order. `options` stands for the four that a `TensorOptions` sets. A `0` marks a default of None or
False, so that a call which leaves it alone also runs on a torch that lacks the parameter.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import torch

from . import unboxed
from .values import Options

Call = Callable[..., Any]


class _Import(NamedTuple):
    space: str
    operator: str
    overload: str
    parameters: list[str]

    @classmethod
    def read(cls, name: str) -> "_Import":
        space, operator, overload, *parameters = name.removeprefix("cubinet_").split("J")
        return cls(space, operator, overload, parameters)

    def __str__(self) -> str:
        return f"{self.operator}.{self.overload}".rstrip(".")


def what_torch_lacks(name: str) -> str:
    """Empty if the installed torch can run this import."""
    wanted = _Import.read(name)
    try:
        schema = torch._C._get_schema(f"aten::{wanted.operator}", wanted.overload)
    except RuntimeError:
        return f"the operator {wanted}, which torch {torch.__version__} lacks"
    known = {"options", *(each.name for each in schema.arguments)}
    absent = [each for each in wanted.parameters if each[0] != "0" and each not in known]
    if absent:
        return f"the operator {wanted}, which has no {absent[0]} in torch {torch.__version__}"
    return ""


def plan(name: str) -> tuple[Call, bool]:
    """A function that takes C++'s arguments, and whether it may change one of them."""
    wanted = _Import.read(name)
    overload = getattr(getattr(torch.ops.aten, wanted.operator), wanted.overload or "default")
    call = _by_schema(overload, wanted)
    if "options" in wanted.parameters:
        call = _with_options(call, wanted)
    if shortcut := _SHORTCUTS.get((str(wanted), len(wanted.parameters))):
        call = shortcut(call)
    return call, overload._schema.is_mutable


def plan_unboxed(name: str) -> unboxed.Plan | None:
    """How to call the overload's own function in libtorch, if its types allow that."""
    wanted = _Import.read(name)
    schema = torch._C._get_schema(f"aten::{wanted.operator}", wanted.overload)
    parameters = [each.removeprefix("0") for each in wanted.parameters]
    may_have_history = not wanted.operator.endswith("_like") and "Tensor" in str(
        [each.type for each in schema.arguments]
    )
    if wanted.space == "torch" and "options" in parameters and may_have_history:
        return None
    return unboxed.plan(schema, parameters)


def _by_schema(overload: Any, wanted: _Import) -> Call:
    """It takes C++'s arguments, and the keywords that their options stand for."""
    run: Call = overload._op
    arguments = overload._schema.arguments
    places = {name.removeprefix("0"): at for at, name in enumerate(wanted.parameters)}
    places.pop("options", None)
    positional: list[int] = []
    for argument in arguments:
        if argument.kwarg_only or argument.name not in places:
            break
        positional.append(places.pop(argument.name))
    if positional == list(range(len(wanted.parameters))):
        return run
    known = {each.name: each for each in arguments}
    # torch fills in a default much faster than it reads one.
    named = [
        (name, at, name in known and not _defaults_to_none(known[name]))
        for name, at in places.items()
    ]

    def call(*given: object, **keywords: object) -> object:
        for name, at, is_needed in named:
            value = given[at]
            if is_needed or (value is not None and (name in known or value is not False)):
                keywords[name] = value
        return run(*[given[at] for at in positional], **keywords)

    return call


def _defaults_to_none(argument: Any) -> bool:
    return argument.has_default_value() and argument.default_value is None


def _with_options(call: Call, wanted: _Import) -> Call:
    """Only `torch::` heeds `requires_grad`, and what it makes has no history."""
    place = wanted.parameters.index("options")
    has_format = wanted.parameters[-1] == "0memory_format"
    makes_leaf = wanted.space == "torch"

    def call_with_options(*given: Any) -> object:
        keywords, requires_grad = given[place]
        if has_format and requires_grad and not makes_leaf:
            raise RuntimeError(
                "Operators taking TensorOptions cannot take a TensorOptions with "
                f"options.requires_grad set as true.\nCall torch::{wanted.operator}, or "
                "requires_grad_() on the result."
            )
        if "memory_format" in keywords and not has_format:
            keywords = {key: value for key, value in keywords.items() if key != "memory_format"}
        elif "memory_format" in keywords and given[-1] is not None:
            raise RuntimeError(
                "Cannot set memory_format both in TensorOptions and explicit argument."
            )
        result = call(*given, **keywords)
        if makes_leaf and result.requires_grad:
            result = result.detach()
        return result.requires_grad_() if makes_leaf and requires_grad else result

    return call_with_options


# torch's Python functions are several times faster than `torch.ops`. Each shortcut below means the
# same as its overload, or else leaves the call to the general way, which it is given.


def _same(method: Call) -> Callable[[Call], Call]:
    return lambda general: method


def _with_sizes(method: Call) -> Callable[[Call], Call]:
    """torch reads separate sizes much faster than a tuple of them."""
    return lambda general: lambda tensor, sizes: method(tensor, *(sizes or [()]))


def _if_plain(method: Call, *rest: object) -> Callable[[Call], Call]:
    """For when the arguments after the tensor are `rest`."""
    return lambda general: (
        lambda tensor, *given: method(tensor) if given == rest else general(tensor, *given)
    )


def _factory(function: Call) -> Callable[[Call], Call]:
    def shortcut(general: Call) -> Call:
        def make(sizes: tuple[int, ...], options: Options, *memory_format: object) -> object:
            keywords, requires_grad = options
            # Python has its own default device, which C++ would not see.
            if requires_grad or keywords.keys() - _OPTIONAL != _PLACE or any(memory_format):
                return general(sizes, options, *memory_format)
            return function(*(sizes or [()]), **keywords)

        return make

    return shortcut


_PLACE, _OPTIONAL = {"device"}, {"dtype", "layout"}
_NO_OPTIONS = Options({})

# By the overload, and the number of its parameters in C++.
_SHORTCUTS = {
    ("select.int", 3): _same(torch.Tensor.select),
    ("transpose.int", 3): _same(torch.Tensor.transpose),
    ("narrow", 4): _same(torch.Tensor.narrow),
    ("squeeze.dim", 2): _same(torch.Tensor.squeeze),
    ("unsqueeze", 2): _same(torch.Tensor.unsqueeze),
    ("fill_.Scalar", 2): _same(torch.Tensor.fill_),
    ("copy_", 3): _same(torch.Tensor.copy_),
    ("view", 2): _with_sizes(torch.Tensor.view),
    ("reshape", 2): _with_sizes(torch.Tensor.reshape),
    ("permute", 2): _with_sizes(torch.Tensor.permute),
    ("clone", 2): _if_plain(torch.Tensor.clone, None),
    ("contiguous", 2): _if_plain(torch.Tensor.contiguous, torch.contiguous_format),
    ("empty_like", 3): _if_plain(torch.empty_like, _NO_OPTIONS, None),
    ("ones_like", 3): _if_plain(torch.ones_like, _NO_OPTIONS, None),
    ("zeros_like", 3): _if_plain(torch.zeros_like, _NO_OPTIONS, None),
    ("empty.memory_format", 3): _factory(torch.empty),
    ("ones", 2): _factory(torch.ones),
    ("zeros", 2): _factory(torch.zeros),
}
