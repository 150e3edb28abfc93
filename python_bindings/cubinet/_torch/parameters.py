"""What a binding or a schema says of a function's parameters."""

import inspect
import keyword
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

_REST = {"args": "*", "kwargs": "**"}


class Parameter(NamedTuple):
    name: str
    default: Sequence[object] = ()  # one value, or none
    converts: bool = True
    takes_none: bool = True
    by_position: bool = True
    by_keyword: bool = True


def from_extras(extras: Iterable[Any], kinds: Sequence[str]) -> list[Parameter]:
    """From what follows the function in pybind11's `def`, as bindings/pybind11.h pushes it."""
    parameters: list[Parameter] = []
    by_position = True
    for extra in extras:
        if extra is True:
            by_position = False
        elif extra is False:
            parameters = [each._replace(by_keyword=False) for each in parameters]
        elif isinstance(extra, list):
            name, converts, takes_none, *default = extra
            parameters.append(Parameter(name or "", default, converts, takes_none, by_position))
    # marks.py passes what these two gather by keyword.
    rest = [Parameter(_REST[kind]) for kind in kinds if kind in _REST]
    unnamed = len(kinds) - len(rest) - len(parameters) if rest else 0
    return parameters + [Parameter("")] * unnamed + rest


def signature_of(overloads: Sequence[tuple[Sequence[tuple[Any, ...]], str]]) -> inspect.Signature:
    """Where no one signature of Python's says it all, as with overloads, the docstring does."""
    own = inspect.Parameter
    rest = {"*": own("args", own.VAR_POSITIONAL), "**": own("kwargs", own.VAR_KEYWORD)}
    (described, result), *others = overloads
    parameters = []
    for index, (name, kind, by_position, by_keyword, default) in enumerate(described):
        is_named = name.isidentifier() and not keyword.iskeyword(name)
        place = own.POSITIONAL_OR_KEYWORD if is_named and by_keyword else own.POSITIONAL_ONLY
        parameter = own(
            name if is_named else f"arg{index}",
            place if by_position else own.KEYWORD_ONLY,
            default=default[0] if default else own.empty,
            annotation=kind,
        )
        parameters.append(rest.get(name, parameter))
    try:
        one = inspect.Signature(parameters, return_annotation=result)
    except ValueError:
        return inspect.Signature(list(rest.values()))
    return inspect.Signature(list(rest.values())) if others else one


def from_schema(schema: Any) -> list[Parameter]:
    return [
        Parameter(each.name, [each.default_value] * each.has_default_value())
        for each in schema.arguments
    ]
