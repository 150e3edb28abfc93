"""What a kernel's declaration says, and how a template's arguments follow from a call's tensors."""

from collections.abc import Callable
from typing import NamedTuple

from . import _native
from .errors import ArgumentError

_VIEWS = {"View", "PackedTensorAccessor32", "PackedTensorAccessor64", "GenericPackedTensorAccessor"}
_QUALIFIERS = {"const", "volatile", "__restrict__", "__restrict", "__grid_constant__"}
_INTEGERS = {"int", "long", "short", "char", "unsigned", "size_t", "ptrdiff_t", "uint"}


class Parameter(NamedTuple):
    name: str
    kind: str  # as an operator's schema writes it; empty for a struct
    may_write: bool
    alignment: int  # that a plain pointer needs; 0 for anything else
    item: str = ""  # the template's parameter that is a tensor's type


class Definition(NamedTuple):
    """Each parameter is its tokens, with a space between them."""

    name: str
    template_parameters: list[str]
    declared: list[str]
    names: list[str]
    has_instances: bool  # that a load with no name would mean

    def parameters(self) -> list[Parameter]:
        known = [_split_default(each)[0][-1] for each in self.template_parameters]
        return [_read(*each, known)[0] for each in zip(self.declared, self.names, strict=True)]


def _split_default(text: str) -> tuple[list[str], str]:
    declared, _, default = text.partition(" = ")
    return declared.split(), default


def _read(text: str, name: str, known: list[str]) -> tuple[Parameter, str]:
    """Also gives a view's rank, as it is written."""
    words = _split_default(text)[0]
    rank = ""
    if view := next((at for at, word in enumerate(words, 1) if word in _VIEWS), 0):
        item, rank, *_ = (*" ".join(words[view + 1 :]).rpartition(" >")[0].split(" , "), "")
        words = item.split()
    elif "*" in words or "[" in words:
        words = words[: words.index("*" if "*" in words else "[")]
    else:
        words = [word for word in words if word != name and word not in _QUALIFIERS]
        is_integer = _INTEGERS & {*words} or words[-1].lstrip("u").startswith("int")
        plain = {"bool": "bool", "float": "float", "double": "float"}
        return Parameter(
            name, "SymInt" if is_integer else plain.get(words[-1], "Scalar"), False, 0
        ), ""
    bare = " ".join(word for word in words if word != name and word not in _QUALIFIERS)
    item = bare if bare in known else ""
    return Parameter(name, "Tensor?", "const" not in words, 0 if view else 1, item), rank


class Template(NamedTuple):
    """src/kernel_object.cpp calls `instantiate` once for each new kind of call."""

    name: str
    signature: str
    parameters: list[Parameter]
    deciding: list[int]  # the arguments that are looked at
    wants_ranks: bool
    # For each of its arguments: C++, or a name and where in `deciding` its dtypes and ranks are.
    rules: list[str | tuple[str, list[int], list[int]]]
    load: Callable[[list[str], int | None], _native.Kernel] | None = None

    @classmethod
    def of(cls, definition: Definition, given: list[str]) -> "Template | None":
        """None unless the tensors decide something, and every argument is then known."""
        left = [_split_default(each) for each in definition.template_parameters[len(given) :]]
        if not left or definition.has_instances or any("." in words for words, _ in left):
            return None
        names = [words[-1] for words, _ in left]
        read = [
            _read(*each, names) for each in zip(definition.declared, definition.names, strict=True)
        ]
        deciding = [at for at, (each, rank) in enumerate(read) if each.item or rank in names]
        rules: list[str | tuple[str, list[int], list[int]]] = [*given]
        needed = 0
        for name, (_, default) in zip(names, left, strict=True):
            dtypes = [place for place, at in enumerate(deciding) if read[at][0].item == name]
            ranks = [place for place, at in enumerate(deciding) if read[at][1] == name]
            if not (dtypes or ranks or default):
                return None
            rules.append((name, dtypes, ranks) if dtypes or ranks else default)
            needed = len(rules) if dtypes or ranks else needed
        if not needed:
            return None
        listed = ", ".join(definition.declared)
        for loose, tight in (" *", "*"), (" < ", "<"), (" ,", ","), (" >", ">"), (" :: ", "::"):
            listed = listed.replace(loose, tight)
        return cls(
            definition.name,
            f"{definition.name}<{', '.join([*given, *names])}>({listed})",
            [each for each, _ in read],
            deciding,
            any(rank in names for _, rank in read),
            rules[:needed],
        )

    def instantiate(self, found: list[tuple[str, int]], device: int | None) -> _native.Kernel:
        """`found` has the dtype and the rank of each deciding argument."""
        assert self.load is not None
        rules = (
            rule if isinstance(rule, str) else self._deduce(found, *rule) for rule in self.rules
        )
        return self.load(list(rules), device)

    def _deduce(
        self, found: list[tuple[str, int]], name: str, dtypes: list[int], ranks: list[int]
    ) -> str:
        tensors = [at for at in dtypes or ranks if found[at][0] != "untyped"]
        values = [found[at][0] if dtypes else str(found[at][1]) for at in tensors]
        if not tensors:
            problem = "no tensor gives it.\nPass one for " + self._named((dtypes or ranks)[0])
        elif len({*values}) > 1:
            said = (
                f"{self._named(at)} has {value}" for at, value in zip(tensors, values, strict=True)
            )
            problem = f"{', and '.join(said)}.\nMake them agree"
        elif spelled := _native.cuda_type(values[0]) if dtypes else values[0]:
            return spelled
        else:
            problem = f"{self._named(tensors[0])} has {values[0]}.\nConvert it"
        raise ArgumentError(
            f"{self.name}: cannot deduce {name}, since {problem}, or load it with template_args."
        )

    def _named(self, place: int) -> str:
        index = self.deciding[place]
        return self.parameters[index].name or f"argument {index + 1}"


def parameters_of(kernel: _native.Kernel) -> list[Parameter]:
    if template := _native.template_of(kernel):
        return list(template.parameters)
    return [Parameter(*each) for each in _native.parameters_of(kernel)]
