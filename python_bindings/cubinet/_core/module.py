"""A loaded source's kernels and variables, by name."""

from typing import Any

from .errors import ArgumentError
from .recipes import Loaded

# The buffer protocol's format letters. The width comes from the item size.
_FAMILIES = {"int": "bhilqn", "uint": "BHILQN", "float": "efd"}


class Variable:
    """A `__constant__` or `__device__` variable.

    Copies go to torch's current device, in order on its current stream, and finish before they
    return.
    """

    def __init__(self, loaded: Loaded, name: str) -> None:
        self._loaded = loaded
        self._name = name
        self.nbytes, self._dtype = loaded.native.variable(name)

    def read(self) -> bytes:
        return self._loaded.native.read(self._name)

    def write(self, data: Any) -> None:
        """Takes a buffer of exactly `nbytes`: raw bytes, or elements of the variable's type."""
        try:
            view = memoryview(data)
        except TypeError:
            raise ArgumentError(
                f"{self._name} cannot be written from a {type(data).__name__}.\n"
                "Pass bytes, a ctypes object or a NumPy array, such as tensor.cpu().numpy()."
            ) from None
        self._check_elements(view)
        self._loaded.write(self._name, view.tobytes())

    def _check_elements(self, view: memoryview) -> None:
        letter = view.format.lstrip("@=<")
        if view.itemsize == 1 or self._dtype == "untyped" or letter.startswith(("T", "Z")):
            return
        family = next((name for name, letters in _FAMILIES.items() if letter in letters), None)
        given = f"{family}{view.itemsize * 8}" if family else f"the format {view.format!r}"
        if given != self._dtype:
            raise ArgumentError(
                f"{self._name} holds {self._dtype}, but the buffer holds {given}.\n"
                "Convert it, or pass its bytes."
            )

    def __repr__(self) -> str:
        return f"<cubinet.Variable {self._name}, {self.nbytes} bytes>"


class _UnknownNameError(ArgumentError, AttributeError, KeyError):
    """Also what `hasattr` and users of `[...]` expect."""

    __str__ = ArgumentError.__str__


class Module:
    """Each `Kernel` and `Variable` of a source, as `module.name` or `module["name"]`.

    A name may leave out namespaces and template arguments where only one kernel fits.
    """

    def __init__(self, loaded: Loaded) -> None:
        vars(self).update(_Module__loaded=loaded, _Module__members={})

    __loaded: Loaded
    __members: dict[str, Any]

    def __getitem__(self, name: str) -> Any:
        if name not in self.__members:
            loaded = self.__loaded
            try:
                member = (
                    Variable(loaded, name)
                    if loaded.native.has_variable(name)
                    else loaded.kernel(name)
                )
            except ArgumentError as error:
                raise _UnknownNameError(str(error)) from None
            self.__members[name] = member
        return self.__members[name]

    def __getattr__(self, name: str) -> Any:
        if name.startswith(("__", "_Module__")):
            raise AttributeError(name)
        vars(self)[name] = member = self[name]
        return member

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(
            f"assigning to {name} would not reach the GPU.\nUse module.{name}.write(data)."
        )

    def __reduce__(self) -> tuple[object, ...]:
        return Module, (self.__loaded,)

    def __dir__(self) -> list[str]:
        return list(self.__loaded.native.signatures())

    def __repr__(self) -> str:
        return f"<cubinet.Module {', '.join(dir(self))}>"
