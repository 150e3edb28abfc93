"""Builds the module and the operators that an extension's entry points describe."""

from functools import partialmethod
from types import ModuleType
from typing import Any, NamedTuple

import torch

from .._core import _native
from . import (
    operators,  # noqa: F401  (C++ asks for it)
    parameters,
    requests,
)
from .classes import Classes


class _Implementation(NamedTuple):
    name: str
    key: str
    function: _native.Function


class Registry:
    """Answers one extension's requests. Its own public methods are requests too."""

    def __init__(self, name: str) -> None:
        self.has_module = False
        self._scopes: list[Any] = [ModuleType(name)]
        self._classes = Classes(self._scopes)
        self._functions: dict[tuple[int, str], _native.Function] = {}
        self._definitions: list[tuple[str, str, str]] = []
        self._implementations: list[_Implementation] = []
        self._libraries: list[Any] = []

    @property
    def modules(self) -> list[ModuleType]:
        return [scope for scope in self._scopes if isinstance(scope, ModuleType)]

    def answer(self, name: str, arguments: tuple[Any, ...]) -> object:
        if name == ".tensor" or not name.startswith("."):
            from . import legacy

            return legacy.answer(name, arguments)
        name = name.removeprefix(".")
        owner = requests if hasattr(requests, name) else self if hasattr(self, name) else None
        return getattr(owner or self._classes, name)(*arguments)

    def open_module(self) -> int:
        self.has_module = True
        return 0

    def define_submodule(self, parent: int, name: str, doc: str) -> int:
        self._scopes.append(ModuleType(f"{self._scopes[parent].__name__}.{name}", doc))
        self.set_attribute(parent, name, self._scopes[-1])
        return len(self._scopes) - 1

    def set_attribute(self, scope: int, name: str, value: object) -> None:
        setattr(self._scopes[scope], name, value)

    def define_function(
        self, scope: int, name: str, function: _native.Function, *extras: Any
    ) -> None:
        self.set_attribute(scope, name, self._with_overloads(scope, name, function, extras))

    def define_method(
        self, scope: int, name: str, function: _native.Function, *extras: Any
    ) -> None:
        method = self._with_overloads(scope, name, function, (("self",), *extras))
        self.set_attribute(scope, name, partialmethod(method))

    def define_constructor(
        self, scope: int, name: str, function: _native.Function, *extras: Any
    ) -> None:
        factory = self._with_overloads(scope, name, function, extras)
        self.set_attribute(scope, name, self._classes.as_constructor(factory))

    def _with_overloads(
        self, scope: int, name: str, function: _native.Function, extras: tuple[Any, ...]
    ) -> _native.Function:
        doc = "".join(extra for extra in extras if isinstance(extra, str))
        _native.describe_function(function, name, doc, parameters.from_extras(extras))
        first = self._functions.setdefault((scope, name), function)
        if first is not function:
            _native.add_overload(first, function)
        return first

    def define_operator(
        self, space: str, schema: str, key: str = "", function: _native.Function | None = None
    ) -> None:
        schema = schema.removeprefix(f"{space}::")
        alias_analysis = ""
        if function is not None:
            self.implement_operator(space, schema.partition("(")[0].strip(), key, function)
            if "(" not in schema:
                kinds, result = function.types
                listed = ", ".join(f"{kind} _{index}" for index, kind in enumerate(kinds))
                # An inferred schema does not say what is mutated. Without this, TorchScript would
                # delete a call that returns nothing.
                schema, alias_analysis = f"{schema}({listed}) -> {result}", "CONSERVATIVE"
        self._definitions.append((space, schema, alias_analysis))

    def implement_operator(
        self, space: str, name: str, key: str, function: _native.Function
    ) -> None:
        qualified = name if "::" in name else f"{space}::{name}"
        self._implementations.append(_Implementation(qualified, key, function))

    def register_operators(self) -> None:
        """Registers all of them or, if torch refuses one, none."""
        try:
            for space, schema, alias_analysis in self._definitions:
                self._library(space).define(schema, alias_analysis=alias_analysis)
            for name, key, function in self._implementations:
                _name_parameters(name, function)
                self._library(name.partition("::")[0]).impl(name, function, key)
        except BaseException:
            self.unregister_operators()
            raise

    def unregister_operators(self) -> None:
        while self._libraries:
            # In an older torch, dropping the library does it.
            getattr(self._libraries.pop(), "_destroy", lambda: None)()
        # An older torch would also go on calling what it has just freed.
        for space, schema, _ in self._definitions:
            name = schema.partition("(")[0].partition(".")[0].strip()
            vars(getattr(torch.ops, space)).pop(name, None)

    def _library(self, space: str) -> Any:
        for library in self._libraries:
            if library.ns == space:
                return library
        self._libraries.append(_open_library(space))
        return self._libraries[-1]


def _open_library(space: str) -> Any:
    return torch.library.Library(space, "FRAGMENT")  # type: ignore[no-untyped-call]


# torch notes where a library is opened, and would read this whole file to do so.
_open_library.__code__ = _open_library.__code__.replace(co_filename="<cubinet>")


def _name_parameters(operator: str, function: _native.Function) -> None:
    """torch passes some arguments by keyword, and leaves out those that have their default."""
    name, _, overload = operator.partition(".")
    try:
        named = parameters.from_schema(torch._C._get_schema(name, overload))
    except RuntimeError:  # another extension may define it later
        named = []
    _native.describe_function(function, operator, "", named)
