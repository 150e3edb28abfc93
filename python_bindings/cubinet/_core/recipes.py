"""A load's arguments, checked and in plain form, so that it can be made again."""

import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

from . import _native
from .errors import ArgumentError
from .frameworks import plain_number
from .templates import Definition, Template

StrPath: TypeAlias = str | os.PathLike[str]
Sources: TypeAlias = StrPath | Sequence[StrPath]


class Recipe(NamedTuple):
    sources: list[StrPath]
    name: str
    template_args: list[str]
    defines: dict[str, str]
    options: list[str]
    include_dirs: list[str]
    folder: str  # that relative paths start from

    @classmethod
    def of(
        cls,
        source: object,
        name: object,
        template_args: Iterable[object],
        defines: Mapping[str, object] | None,
        options: Iterable[str],
        include_dirs: Iterable[StrPath],
    ) -> "Recipe":
        sources: list[Any] = (
            list(source) if isinstance(source, list | tuple) and source else [source]
        )
        for each in sources:
            if not isinstance(each, str | os.PathLike):
                raise ArgumentError(
                    f"source is a {type(each).__name__}.\nPass a path or CUDA text."
                )
        if not isinstance(name, str | None):
            raise ArgumentError(
                f"name is a {type(name).__name__}.\nPass the kernel's name as a str."
            )
        return cls(
            sources,
            name or "",
            spell_template_args(template_args),
            spell_defines(defines),
            [str(option) for option in as_list(options)],
            [str(folder) for folder in as_list(include_dirs)],
            os.getcwd(),
        )

    def anchored(self) -> "Recipe":
        """With no relative path, for use at any later time."""

        def whole(path: StrPath) -> str:
            return os.path.join(self.folder, path)

        from pathlib import Path

        return self._replace(
            sources=[Path(whole(each)) if _native.is_path(each) else each for each in self.sources],
            options=_native.convert_flag_paths(self.options, False, whole),
            include_dirs=list(map(whole, self.include_dirs)),
        )

    def snapshot(self) -> _native.Shelf:
        """Its files as they are now, for code that is compiled later."""
        self.anchored().read(shelf := _native.Shelf())
        shelf.seal()
        return shelf

    def read(self, shelf: _native.Shelf | None = None) -> _native.Sources:
        options = _native.Options(self.template_args, self.defines, self.options, self.include_dirs)
        return _native.Sources(self.sources, self.name, options, shelf or _native.Shelf())

    def kernel(
        self,
        use: Literal["shared", "trial"] = "shared",
        device: int | None = None,
        shelf: _native.Shelf | None = None,
    ) -> _native.Kernel:
        sources, origin = self.read(shelf), (Recipe.kernel, (_Anchored(self),))
        if (found := sources.definition()) and (
            template := Template.of(Definition(*found), self.template_args)
        ):
            later, files = self.anchored(), shelf or self.snapshot()

            def load(arguments: list[str], device: int | None) -> _native.Kernel:
                instance = later._replace(template_args=arguments).read(files)
                return instance.load("", use, device).kernel("", origin)

            return _native.deducing_kernel(template._replace(load=load), origin)
        return sources.load("", use, device).kernel("", origin)


class _Anchored:
    """Pickles as its recipe does once it is anchored."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe

    def __reduce__(self) -> tuple[object, ...]:
        return Recipe, tuple(self._recipe.anchored())


class Loaded:
    """A module's code. A pickle loads it once for all that share it."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self.native = recipe.read().load("", "own", None)
        self.written: set[str] = set()

    def kernel(self, name: str) -> _native.Kernel:
        return self.native.kernel(name, (Loaded.kernel, (self, name)))

    def __reduce__(self) -> tuple[object, ...]:
        # A variable of another type may hold an address, which means nothing to another load.
        values = {
            name: self.native.read(name)
            for name in self.native.changeable_variables()
            if self.native.variable(name)[1] != "untyped"
        }
        values |= {name: self.native.read(name) for name in sorted(self.written)}
        return Loaded, (self._recipe.anchored(),), values

    def __setstate__(self, values: dict[str, bytes]) -> None:
        for name, value in values.items():
            self.write(name, value)

    def write(self, name: str, value: bytes) -> None:
        self.native.write(name, value)
        self.written.add(name)

    def __deepcopy__(self, memo: object) -> "Loaded":
        return self


def spell_template_args(given: Iterable[object]) -> list[str]:
    return [_spell(argument, "template_args") for argument in as_list(given)]


def spell_defines(defines: Mapping[str, object] | None) -> dict[str, str]:
    if not isinstance(defines, Mapping | None):
        raise ArgumentError(f"defines is a {type(defines).__name__}.\nPass a dict: {{'N': 64}}.")
    return {
        str(macro): "1" if value is None else _spell_macro(value)
        for macro, value in (defines or {}).items()
    }


def as_list(given: object) -> list[object]:
    """A single value stands for a list of one, so a string is never read letter by letter."""
    if given is None:
        return []
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _spell_macro(value: object) -> str:
    number = plain_number(value)
    return repr(number) if number is not None else _spell(value, "defines")


def _spell(value: object, keyword: str) -> str:
    """An int, a bool, a type name or a dtype, as C++."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(number := plain_number(value), int):
        return str(number)
    numpy = sys.modules.get("numpy")
    if numpy is not None and isinstance(value, type):
        # JAX's are classes of its own.
        is_numpys = issubclass(value, numpy.generic)
        value = numpy.dtype(value) if is_numpys else getattr(value, "dtype", value)
    if spelling := _native.cuda_type(str(value).rpartition(".")[2]):
        return spelling
    raise ArgumentError(
        f"{keyword} holds {value!r:.60}, which has no C++ spelling.\n"
        "Pass an int, a bool, a type name, or a dtype."
    )
