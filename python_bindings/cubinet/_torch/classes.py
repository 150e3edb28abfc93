"""The Python side of an extension's `class_` and `enum_`. Types go by their C++ names."""

import copyreg
import functools
import re
import sys
import weakref
from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple

from .._core import _native
from .parameters import Parameter


class _Layout(NamedTuple):
    release: _native.Function
    bases: dict[str, Callable[[int], Any]]


class _Handles:
    """Owns one C++ object: a handle to it for its class, and one for each base."""

    def __init__(self, release: _native.Function) -> None:
        self.release = release
        self.by_type: dict[str, int] = {}
        self.places: list[tuple[str, int]] = []

    def __del__(self, is_finalizing: Callable[[], bool] = sys.is_finalizing) -> None:
        while self.by_type and not is_finalizing():
            self.release(self.by_type.popitem()[1])


class _Instance:
    _cubinet_handles: _Handles | None = None

    def __init__(self, *args: object, **kwargs: object) -> None:
        raise TypeError(f"{type(self).__name__}: No constructor defined!")

    def __reduce_ex__(self, protocol: object) -> Any:
        if hasattr(self, "__setstate__"):
            return copyreg.__newobj__, (type(self),), self.__getstate__()  # type: ignore[attr-defined]
        raise TypeError(f"cannot pickle or copy a {type(self).__name__}, which is a C++ object")


@functools.total_ordering
class _Enum:
    __members__: ClassVar[dict[str, "_Enum"]]
    _is_unscoped: ClassVar[bool]

    def __init__(self, value: int) -> None:
        self.value = value.__index__()

    @property
    def name(self) -> str:
        return next((name for name, each in self.__members__.items() if each == self), "???")

    def _comparable(self, other: object) -> bool:
        return type(other) is type(self) or (self._is_unscoped and isinstance(other, int))

    def __eq__(self, other: Any) -> bool:
        return self._comparable(other) and self.value == int(other)

    def __lt__(self, other: Any) -> bool:
        return self.value < int(other) if self._comparable(other) else NotImplemented

    def __or__(self, other: Any) -> int:
        return self.value | int(other)

    def __and__(self, other: Any) -> int:
        return self.value & int(other)

    def __index__(self) -> int:
        return self.value

    def __hash__(self) -> int:
        return hash(self.value)

    def __str__(self) -> str:
        return f"{type(self).__name__}.{self.name}"

    def __repr__(self) -> str:
        return f"<{self}: {self.value}>"


class Classes:
    """Its public methods are requests. `scopes` numbers the modules and classes of an extension."""

    def __init__(self, scopes: list[Any]) -> None:
        self._scopes = scopes
        self._types: dict[str, Any] = {}
        self._layouts: dict[str, _Layout] = {}
        self._parents: dict[int, int] = {}
        self._instances: weakref.WeakValueDictionary[tuple[str, int], _Instance] = (
            weakref.WeakValueDictionary()
        )

    def define_class(
        self, scope: int, name: str, cpp_name: str, release: _native.Function, *extras: Any
    ) -> int:
        bases = {extra[0]: extra[1] for extra in extras if isinstance(extra, tuple)}
        doc = "".join(extra for extra in extras if isinstance(extra, str))
        self._layouts[cpp_name] = _Layout(release, bases)
        parents = tuple(map(self._bound, bases)) or (_Instance,)
        return self._add(scope, name, cpp_name, parents, __doc__=doc, __init__=_Instance.__init__)

    def define_enum(self, scope: int, name: str, cpp_name: str, is_unscoped: bool) -> int:
        return self._add(scope, name, cpp_name, (_Enum,), __members__={}, _is_unscoped=is_unscoped)

    def define_enumerator(self, scope: int, name: str, value: int) -> None:
        kind = self._scopes[scope]
        kind.__members__[name] = kind(value)
        setattr(kind, name, kind.__members__[name])

    def export_enumerators(self, scope: int) -> None:
        for name, member in self._scopes[scope].__members__.items():
            setattr(self._scopes[self._parents[scope]], name, member)

    def define_property(self, scope: int, name: str, doc: str, *accessors: Any) -> None:
        for accessor in accessors:
            _native.describe_function(accessor, name, doc, [Parameter("self"), Parameter("value")])
        setter = accessors[1] if len(accessors) > 1 else None
        setattr(self._scopes[scope], name, property(accessors[0], setter, doc=doc))

    def type_of(self, cpp_name: str) -> object:
        return self._bound(cpp_name)

    def as_in_a_schema(self, kinds: list[str], result: str) -> tuple[list[str], str]:
        def translate(kind: str) -> str:
            for name in self._layouts:
                kind = re.sub(
                    rf"(?<![\w:]){re.escape(name)}\?", "__torch__.torch.classes.any", kind
                )
            return kind

        return list(map(translate, kinds)), translate(result)

    def has_instance(self, cpp_name: str, address: int) -> bool:
        return (cpp_name, address) in self._instances

    def wrap_instance(self, cpp_name: str, number: int, address: int, is_new: bool) -> object:
        kind = self._bound(cpp_name)
        if issubclass(kind, _Enum):
            known = (each for each in kind.__members__.values() if each.value == number)
            return next(known, kind(number))
        handles = _Handles(self._layouts[cpp_name].release)
        self._add_handles(handles, cpp_name, number, address)
        existing = None if is_new else self._instances.get((cpp_name, address))
        return self._adopt(object.__new__(kind), handles) if existing is None else existing

    def unwrap_instance(self, cpp_name: str, given: Any) -> int | None:
        if not isinstance(given, self._types.get(cpp_name, ())):
            return None
        if isinstance(given, _Enum):
            return given.value
        if given._cubinet_handles is None:
            raise TypeError(f"this {type(given).__name__} was not initialised.\nCall __init__.")
        handle: int | None = given._cubinet_handles.by_type.get(cpp_name)
        return handle

    def as_constructor(self, factory: Callable[..., object]) -> Callable[..., None]:
        def initialise(instance: _Instance, /, *args: object, **kwargs: object) -> None:
            made: Any = factory(*args, **kwargs)
            self._adopt(instance, made._cubinet_handles)
            vars(instance)["_cubinet_made"] = made  # to which `keep_alive` has tied what it keeps

        return initialise

    def _bound(self, cpp_name: str) -> Any:
        if cpp_name not in self._types:
            raise TypeError(f"{cpp_name} has no Python type.\nBind it first, with class_ or enum_.")
        return self._types[cpp_name]

    def _add(
        self, scope: int, name: str, cpp_name: str, bases: tuple[type, ...], **members: object
    ) -> int:
        parent = self._scopes[scope]
        module = getattr(parent, "__module__", parent.__name__)
        self._types[cpp_name] = kind = type(name, bases, {"__module__": module, **members})
        setattr(parent, name, kind)
        self._parents[len(self._scopes)] = scope
        self._scopes.append(kind)
        return len(self._scopes) - 1

    def _add_handles(self, handles: _Handles, cpp_name: str, handle: int, address: int) -> None:
        handles.by_type[cpp_name] = handle
        handles.places.append((cpp_name, address))
        for base, upcast in self._layouts[cpp_name].bases.items():
            if base not in handles.by_type:
                self._add_handles(handles, base, *upcast(handle))

    def _adopt(self, instance: _Instance, handles: _Handles) -> _Instance:
        instance._cubinet_handles = handles
        self._instances.update(dict.fromkeys(handles.places, instance))
        return instance
