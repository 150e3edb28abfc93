"""An extension that has torch's own headers. Python and libtorch call its code directly."""

import ctypes
import importlib.machinery
import importlib.util
import itertools
from collections import defaultdict
from functools import cached_property
from types import ModuleType

from .._core import _native

_imports: defaultdict[str, "itertools.count[int]"] = defaultdict(itertools.count)


class NativeModule:
    """It is to that code what a `Registry` is to the stand-ins'. libtorch keeps its operators."""

    global_names: frozenset[str] = frozenset()

    def __init__(self, name: str, code: _native.Extension) -> None:
        self._name = name
        self.file = code.start_with_libtorch()

    @cached_property
    def has_module(self) -> bool:
        return hasattr(ctypes.CDLL(self.file), "PyInit_" + self._name.rpartition(".")[2])

    @cached_property
    def modules(self) -> list[ModuleType]:
        if not self.has_module:
            return [ModuleType(self._name)]
        # pybind11 answers a second import of one name with the first module.
        earlier = next(_imports[self._name])
        name = f"_v{earlier}.{self._name}" if earlier else self._name
        loader = importlib.machinery.ExtensionFileLoader(name, self.file)
        spec = importlib.machinery.ModuleSpec(name, loader, origin=self.file)
        module = importlib.util.module_from_spec(spec)
        loader.exec_module(module)
        module.__name__ = self._name
        return [module]
