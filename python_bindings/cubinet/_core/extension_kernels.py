"""The code of an extension's kernels."""

from collections import Counter
from functools import cached_property
from types import ModuleType
from weakref import WeakKeyDictionary

from . import _native
from .errors import ArgumentError
from .inspection import disassemble

code_of_modules: WeakKeyDictionary[ModuleType, _native.Extension] = WeakKeyDictionary()


class ExtensionKernel:
    """It is compiled by itself when it is first looked at."""

    def __init__(
        self, extension: _native.Extension, signature: str, file: int, symbol: str
    ) -> None:
        self._extension, self._place = extension, (file, symbol)
        self.signature = signature

    @cached_property
    def _code(self) -> tuple[bytes, str, str, int, int | None]:
        return self._extension.kernel_code(*self._place)

    @property
    def ptx(self) -> str:
        return self._code[1]

    @property
    def sass(self) -> str:
        return disassemble(self._code[0], self._code[2])

    @property
    def registers(self) -> int:
        return self._code[3]

    @property
    def spill_bytes(self) -> int | None:
        """None for a kernel that Clang compiles."""
        return self._code[4]

    def __repr__(self) -> str:
        return f"<cubinet kernel {self.signature}>"


def kernels_of(module: ModuleType) -> dict[str, ExtensionKernel]:
    """An extension's kernels by name. Those that share one get their parameters and their file."""
    if not isinstance(module, ModuleType) or module not in code_of_modules:
        raise ArgumentError(
            f"{module!r:.60} is not an extension that cubinet has loaded.\n"
            "Give it what load or load_inline returns, or an installed extension's module."
        )
    extension = code_of_modules[module]
    rows = extension.list_kernels()
    uses = Counter(name for name, *_ in rows)
    return {
        name if uses[name] == 1 else f"{signature} in {file_name}": ExtensionKernel(
            extension, signature, file, symbol
        )
        for name, signature, file_name, file, symbol in rows
    }
