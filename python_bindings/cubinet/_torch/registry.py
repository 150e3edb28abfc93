"""Builds the module and the operators that an extension's entry points describe."""

import importlib
import re
from collections.abc import Callable
from functools import partialmethod
from types import ModuleType
from typing import Any, NamedTuple, cast

import torch

from .._core import _native
from .._core.errors import UnsupportedError
from . import (
    operators,  # noqa: F401  (C++ asks for it)
    parameters,
)
from .classes import Classes

_CUSTOM_CLASS = "__torch__.torch.classes."


class _Implementation(NamedTuple):
    name: str
    key: str
    function: _native.Function


class Registry:
    """Answers one extension's requests. Its own public methods are requests too."""

    def __init__(self, name: str, finder: Callable[[int, str], object] | None = None) -> None:
        """`finder` can be pickled, and gives what a scope has under a name, in any process."""
        self._finder = finder
        self.has_module = False
        self._scopes: list[Any] = [ModuleType(name)]
        self._classes = Classes(self._scopes)
        self._functions: dict[tuple[int, str], tuple[_native.Function, set[object]]] = {}
        self._foreign: list[object] = []  # the scopes that other modules own
        self._definitions: list[tuple[str, str, str]] = []
        self._implementations: list[_Implementation] = []
        self._libraries: list[Any] = []
        self._class_spaces: dict[str, ModuleType] = {}  # what goes under `torch.classes`

    @property
    def modules(self) -> list[ModuleType]:
        modules = (scope for scope in self._scopes if isinstance(scope, ModuleType))
        return [module for module in modules if module not in self._foreign]

    @property
    def global_names(self) -> set[str]:
        """Those under which anyone in the process finds its operators and classes."""
        names = {f"torch.ops.{space}.{name}" for space, name in self._defined()}
        names |= {f"{each.name} for {each.key or 'any key'}" for each in self._implementations}
        return names | {
            f"torch.classes.{space}.{name}" for space, name, _ in self._custom_classes()
        }

    def operator_handles(self) -> list[object]:
        """Those that `torch.ops` has given out, each with all its overloads."""
        given = (vars(getattr(torch.ops, space)).get(name) for space, name in self._defined())
        packets: list[Any] = [each for each in given if each is not None]
        for packet in packets:
            for overload in packet.overloads():
                getattr(packet, overload)
        return packets

    def _defined(self) -> set[tuple[str, str]]:
        return {
            (space, schema.partition("(")[0].partition(".")[0].strip())
            for space, schema, _ in self._definitions
        }

    def _custom_classes(self) -> list[tuple[str, str, type]]:
        return [
            (space, name, member)
            for space, scope in self._class_spaces.items()
            for name, member in vars(scope).items()
            if isinstance(member, type)
        ]

    def find_answer(self, owner: str, name: str) -> object:
        """For a row of runtime/stand_ins/requests.h."""
        own = {"registry": self, "classes": self._classes}
        return getattr(own.get(owner) or importlib.import_module(f".{owner}", __package__), name)

    def open_module(self) -> int:
        self.has_module = True
        return 0

    def define_submodule(self, parent: int, name: str, doc: str) -> int:
        self._scopes.append(ModuleType(f"{self._scopes[parent].__name__}.{name}", doc))
        self.set_attribute(parent, name, self._scopes[-1])
        return len(self._scopes) - 1

    def set_attribute(self, scope: int, name: str, value: object) -> None:
        setattr(self._scopes[scope], name, value)

    def scope(self, number: int) -> object:
        return self._scopes[number]

    def class_namespace(self, space: str) -> int:
        fresh = ModuleType(f"torch.classes.{space}")
        return self.number_scope(self._class_spaces.setdefault(space, fresh))

    def number_scope(self, scope: object) -> int:
        if not any(scope is each for each in self._scopes):
            self._foreign.append(scope)
            self._scopes.append(scope)
        return next(number for number, each in enumerate(self._scopes) if scope is each)

    def define_function(
        self, scope: int, name: str, function: _native.Function, *extras: Any
    ) -> None:
        self.set_attribute(scope, name, self._with_overloads(scope, name, function, extras))

    def define_method(
        self, scope: int, name: str, function: _native.Function, *extras: Any
    ) -> None:
        method = self._with_overloads(scope, name, function, (["self", True, True], *extras))
        self.set_attribute(scope, name, partialmethod(method))

    def define_constructor(
        self, scope: int, name: str, function: _native.Function, *extras: Any
    ) -> None:
        # Its `keep_alive` counts the new object as the first argument.
        extras = tuple(_for_a_factory(extra) for extra in extras)
        factory = self._with_overloads(scope, name, function, extras)
        self.set_attribute(scope, name, self._classes.as_constructor(factory))

    def _with_overloads(
        self, scope: int, name: str, function: _native.Function, extras: tuple[Any, ...]
    ) -> Any:
        doc = "".join(extra for extra in extras if isinstance(extra, str))
        named = parameters.from_extras(extras, function.types[0])
        marked = {mark for extra in extras if isinstance(extra, set) for mark in extra}
        _native.describe_function(function, name, doc, named)
        if "shares" in marked:
            _native.share_gil(function)
        first, all_marked = self._functions.setdefault((scope, name), (function, marked))
        all_marked |= marked
        if first is not function:
            _native.add_overload(first, function)
        _native.set_origin(first, (self._finder, (scope, name)))
        if not all_marked and not {"args", "kwargs"} & set(first.types[0]):
            return first
        from . import marks

        return marks.wrap(first, all_marked, named)

    def define_operator(
        self, space: str, schema: str, key: str = "", function: _native.Function | None = None
    ) -> None:
        if not space:  # as `RegisterOperators` has it
            space = schema.partition("::")[0].strip()
        schema = schema.strip().removeprefix(f"{space}::")
        alias_analysis = ""
        if function is not None:
            self.implement_operator(space, schema.partition("(")[0].strip(), key, function)
            if "(" not in schema:
                kinds, result = self._classes.as_in_a_schema(*function.types)
                listed = ", ".join(f"{kind} _{index}" for index, kind in enumerate(kinds))
                # An inferred schema does not say what is mutated. Without this, TorchScript would
                # delete a call that returns nothing.
                schema, alias_analysis = f"{schema}({listed}) -> {result}", "CONSERVATIVE"
        if _CUSTOM_CLASS in schema:
            schema = re.sub(rf"{re.escape(_CUSTOM_CLASS)}[\w.]+", _any_object(), schema)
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
                self._library(name.partition("::")[0]).impl(name, _kernel(name, function), key)
        except BaseException:
            self.unregister_operators()
            raise
        for space, name, member in self._custom_classes():
            setattr(getattr(torch.classes, space), name, member)

    def unregister_operators(self) -> None:
        while self._libraries:
            # In an older torch, dropping the library does it.
            getattr(self._libraries.pop(), "_destroy", lambda: None)()
        # An older torch would also go on calling what it has just freed.
        for space, name in self._defined():
            vars(getattr(torch.ops, space)).pop(name, None)

    def _library(self, space: str) -> Any:
        for library in self._libraries:
            if library.ns == space:
                return library
        self._libraries.append(_open_library(space))
        return self._libraries[-1]


def _any_object() -> str:
    """A schema's name for an object of `torch::class_`, which is one of Python's here."""
    name, native = "cubinet.Object", cast(Any, torch._C)
    if not hasattr(native, "_register_opaque_type"):
        raise UnsupportedError(
            f"with torch {torch.__version__}, cubinet cannot pass an object of a custom class to "
            "an operator.\nUpgrade torch, or make that operator a method of the class."
        )
    if not native._is_opaque_type_registered(name):
        native._register_opaque_type(name)
    return name


def _for_a_factory(extra: Any) -> Any:
    if not isinstance(extra, set):
        return extra
    return {tuple(at - 1 for at in mark) if isinstance(mark, tuple) else mark for mark in extra}


def _open_library(space: str) -> Any:
    return torch.library.Library(space, "FRAGMENT")  # type: ignore[no-untyped-call]


# torch notes where a library is opened, and would read this whole file to do so.
_open_library.__code__ = _open_library.__code__.replace(co_filename="<cubinet>")


def _kernel(operator: str, function: _native.Function) -> Any:
    if function.types[0] != ["args"]:
        return function
    from . import dispatcher

    return dispatcher.boxed_kernel(operator, function)


def _name_parameters(operator: str, function: _native.Function) -> None:
    """torch passes some arguments by keyword, and leaves out those that have their default."""
    name, _, overload = operator.partition(".")
    try:
        named = parameters.from_schema(torch._C._get_schema(name, overload))
    except RuntimeError:  # another extension may define it later
        named = []
    _native.describe_function(function, operator, "", named)
