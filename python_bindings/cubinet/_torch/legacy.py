"""Calls ATen operators for the host code in bundles whose entries have no revision.

That code gives only an operator's name, with everything by position and `TensorOptions` as one
argument. So the overload has to be guessed from the operator's schemas.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import torch

from .values import Options

_OPTIONS = "TensorOptions"
_OPTION_FIELDS = ("dtype", "layout", "device", "pin_memory")

Conversion = Callable[[Any], object]


class Empty:
    """`{}`: an empty list, or nothing, as its parameter asks."""


EMPTY = Empty()


def tensor(values: Any, options: Options) -> torch.Tensor:
    return torch.tensor(
        values, **{"device": "cpu", **options.keywords}, requires_grad=options.requires_grad
    )


def _listed(value: object) -> list[object]:
    return [value]


def _options_of(keyword: str) -> Conversion:
    return lambda value: Options({keyword: value})


# For each type of argument, the schema types that take it. Earlier ones are preferred.
_FITS: dict[type, dict[str, Conversion | None]] = {
    torch.Tensor: {"Tensor": None, "List[Tensor]": _listed},
    bool: {"bool": None, "int": int, "number": None, "float": float},
    int: {"int": None, "float": float, "number": None, "List[int]": _listed, "bool": bool},
    float: {"float": None, "number": None, "int": int},
    str: {"str": None, "Device": torch.device, _OPTIONS: _options_of("device")},
    tuple: {"List[int]": None, "List[float]": None},
    list: {"List[Tensor]": None, "List[Optional[Tensor]]": None},
    torch.dtype: {"ScalarType": None, _OPTIONS: _options_of("dtype")},
    torch.device: {"Device": None, _OPTIONS: _options_of("device")},
    torch.memory_format: {"MemoryFormat": None, _OPTIONS: _options_of("memory_format")},
    Options: {_OPTIONS: None},
    Empty: {
        "List[int]": lambda _: (),
        "List[Tensor]": lambda _: [],
        _OPTIONS: lambda _: Options({}),
    },
}


class _Parameter(NamedTuple):
    keyword: str | None  # None if it goes by position
    kind: str
    optional: bool
    required: bool


class _Plan(NamedTuple):
    cost: int
    function: Callable[..., Any]
    steps: list[tuple[str | None, Conversion | None]]

    def call(self, *arguments: Any) -> object:
        positional, keywords, requires_grad = [], {}, False
        for value, (keyword, convert) in zip(arguments, self.steps, strict=True):
            if convert is not None:
                value = convert(value)
            if keyword is None:
                positional.append(value)
            elif keyword is _OPTIONS:
                keywords.update(value.keywords)
                requires_grad = value.requires_grad
            else:
                keywords[keyword] = value
        result = self.function(*positional, **keywords)
        return result.requires_grad_() if requires_grad else result


_plans: dict[tuple[object, ...], _Plan] = {}


def answer(name: str, arguments: tuple[Any, ...]) -> object:
    if name == ".tensor":
        return tensor(*arguments)
    key = (name, *map(type, arguments))
    if key not in _plans:
        _plans[key] = _choose(name, arguments)
    return _plans[key].call(*arguments)


def _kind(argument: object) -> type:
    return torch.Tensor if isinstance(argument, torch.Tensor) else type(argument)


def _choose(name: str, arguments: tuple[object, ...]) -> _Plan:
    wants_out = name.endswith("_out")
    packet = getattr(torch.ops.aten, name.removesuffix("_out"))
    plans = []
    for overload in (getattr(packet, each) for each in packet.overloads()):
        schema = overload._schema
        has_out = any(parameter.is_out for parameter in schema.arguments)
        # Some overloads exist only for TorchScript.
        if has_out == wants_out and torch._C._dispatch_has_kernel(overload.name()):
            plans.append(_fit(overload._op, _parameters(schema), arguments))
    best = min(filter(None, plans), key=lambda plan: plan.cost, default=None)
    if best is None:
        kinds = ", ".join(type(argument).__name__ for argument in arguments)
        raise TypeError(f"host code called {name}({kinds}), which fits none of torch's overloads")
    return best


def _parameters(schema: Any) -> list[_Parameter]:
    """In C++'s order: outputs first, and the fields of the options as one."""
    has_options = set(_OPTION_FIELDS) <= {argument.name for argument in schema.arguments}
    parameters = []
    for argument in sorted(schema.arguments, key=lambda argument: not argument.is_out):
        kind = str(argument.real_type).replace("SymInt", "int")
        optional = kind.startswith("Optional[")
        if not has_options or argument.name not in _OPTION_FIELDS:
            keyword = argument.name if argument.kwarg_only else None
            bare = kind[len("Optional[") : -1] if optional else kind
            parameters.append(_Parameter(keyword, bare, optional, not argument.has_default_value()))
        elif argument.name == "dtype":
            parameters.append(_Parameter(_OPTIONS, _OPTIONS, optional=False, required=False))
    return parameters


def _fit(
    function: Callable[..., Any], parameters: list[_Parameter], arguments: tuple[object, ...]
) -> _Plan | None:
    if len(arguments) > len(parameters) or any(
        each.required for each in parameters[len(arguments) :]
    ):
        return None
    cost = 0
    steps: list[tuple[str | None, Conversion | None]] = []
    for argument, parameter in zip(arguments, parameters, strict=False):
        fits = _FITS.get(_kind(argument), {})
        if parameter.optional and isinstance(argument, Empty | None):
            steps.append((parameter.keyword, lambda _: None))
        elif parameter.kind in fits:
            cost += list(fits).index(parameter.kind)
            steps.append((parameter.keyword, fits[parameter.kind]))
        else:
            return None
    return _Plan(cost, function, steps)
