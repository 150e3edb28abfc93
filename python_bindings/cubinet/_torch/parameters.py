"""What a binding or a schema says of a function's parameters."""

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


def from_schema(schema: Any) -> list[Parameter]:
    return [
        Parameter(each.name, [each.default_value] * each.has_default_value())
        for each in schema.arguments
    ]
