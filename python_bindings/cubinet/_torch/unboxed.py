"""Finds an operator's C++ function, `at::_ops::NAME::call`, from its schema.

The mangled name spells out each parameter's type. So if libtorch has that name, the function takes
just what src/unboxed_operator.cpp passes for these letters.
"""

from typing import Any, TypeAlias

import torch

# The symbol, whether it returns a reference, and for each parameter a letter and the index of C++'s
# argument, which is -1 for one that is left None.
Plan: TypeAlias = tuple[str, bool, list[tuple[str, int]]]
# A builtin's letter; or a qualifier, a namespace or a template, and what that applies to.
_Type: TypeAlias = str | tuple[str, "_Type"]

_TENSOR, _SYMINT, _SCALAR = ("at", "Tensor"), ("c10", "SymInt"), ("c10", "Scalar")
_TYPES: dict[str, tuple[str, _Type]] = {
    "Tensor": ("T", ("R", ("K", _TENSOR))),
    "Tensor?": ("t", ("R", ("K", ("optional", _TENSOR)))),
    "Tensor[]": ("L", ("ArrayRef", _TENSOR)),
    "Scalar": ("S", ("R", ("K", _SCALAR))),
    "Scalar?": ("s", ("R", ("K", ("optional", _SCALAR)))),
    "float": ("f", "d"),
    "int": ("i", "l"),
    "int?": ("j", ("optional", "l")),
    "int[]": ("I", ("ArrayRef", "l")),
    "int[]?": ("J", ("OptionalArrayRef", "l")),
    "SymInt": ("y", _SYMINT),
    "SymInt?": ("z", ("optional", _SYMINT)),
    "SymInt[]": ("I", ("ArrayRef", _SYMINT)),
    "SymInt[]?": ("J", ("OptionalArrayRef", _SYMINT)),
    "bool": ("i", "b"),
    "bool?": ("e", ("optional", "b")),
    **{name: ("i", ("c10", name)) for name in ("ScalarType", "MemoryFormat")},
    **{f"{name}?": ("e", ("optional", ("c10", name))) for name in ("ScalarType", "MemoryFormat")},
    "Layout?": ("e", ("optional", ("c10", "Layout"))),
    "Device?": ("D", ("optional", ("c10", "Device"))),
}
_OPTIONS = {"dtype": "1", "layout": "2", "device": "3", "pin_memory": "4"}


def plan(schema: Any, parameters: list[str]) -> Plan | None:
    """`parameters` names C++'s arguments."""
    names = {each.name for each in schema.arguments}
    if [str(each.type) for each in schema.returns] != ["Tensor"] or not (
        {*parameters} <= {*names, "options"}
    ):
        return None
    slots, types = [], []
    for argument in schema.arguments:
        if (spelling := _spelling(argument.real_type)) not in _TYPES:
            return None
        letter, kind = _TYPES[spelling]
        types.append(("R", _TENSOR) if letter == "T" and _is_written(argument) else kind)
        if argument.name in parameters:
            slots.append((letter, parameters.index(argument.name)))
        elif argument.name in _OPTIONS and "options" in parameters:
            slots.append((_OPTIONS[argument.name], parameters.index("options")))
        elif argument.has_default_value() and argument.default_value is None:
            slots.append((letter, -1))
        else:
            return None
    name = schema.name.removeprefix("aten::")
    name += f"_{schema.overload_name}" if schema.overload_name else ""
    mangler = _Mangler()
    symbol = f"_ZN2at4_ops{len(name)}{name}4callE" + "".join(map(mangler.mangle, types))
    return symbol, _is_written(schema.returns[0]), slots


def _is_written(argument: Any) -> bool:
    return argument.alias_info is not None and bool(argument.alias_info.is_write)


def _spelling(kind: Any) -> str:
    """As in a schema."""
    if isinstance(kind, torch.OptionalType | torch.ListType):
        suffix = "[]" if isinstance(kind, torch.ListType) else "?"
        return _spelling(kind.getElementType()) + suffix
    names = {"SymIntType": "SymInt", "NumberType": "Scalar", "ScalarTypeType": "ScalarType"}
    enums = {"MemoryFormatType": "MemoryFormat", "LayoutType": "Layout"}
    return str({**names, **enums}.get(kind.kind(), kind))


class _Mangler:
    """The Itanium ABI writes each name or type once, and then refers to it by its place."""

    def __init__(self) -> None:
        self._seen: list[_Type] = ["at", "_ops", "the operator's class"]

    def mangle(self, kind: _Type) -> str:
        if isinstance(kind, str):
            return kind
        if kind in self._seen:
            return self._reference(kind)
        head, inner = kind
        if head in ("R", "K"):
            text = head + self.mangle(inner)
        elif head in ("at", "c10"):
            text = f"N{self._name(head)}{len(inner)}{inner}E"
        elif head == "optional":
            text = f"{self._name(head, 'St')}I{self.mangle(inner)}E"
        else:
            template = self._name(head, "" if head in self._seen else self._name("c10"))
            text = f"N{template}I{self.mangle(inner)}EE"
        self._seen.append(kind)
        return text

    def _name(self, name: str, scope: str = "") -> str:
        if name in self._seen:
            return self._reference(name)
        self._seen.append(name)
        return f"{scope}{len(name)}{name}"

    def _reference(self, kind: _Type) -> str:
        place = self._seen.index(kind)
        return f"S{'0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ'[place - 1] if place else ''}_"
