"""Makes `torch.library` operators of kernels, and of functions that launch them."""

import keyword
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

from .._core import _native
from .._core.errors import ArgumentError, Error
from .._core.launch_rules import rules_of, shape_by
from .._core.recipes import as_list
from .._core.templates import Parameter, parameters_of
from .._core.tuning import Tuned

_Function: TypeAlias = Callable[..., Any]
_Rule: TypeAlias = int | Sequence[int] | _Function


def custom_op(
    qualname: str,
    kernel_or_function: _Function,
    *,
    mutates: Iterable[str] | None = None,
    shapes: _Function | None = None,
    backward: _Function | None = None,
    setup_context: _Function | None = None,
    grid: _Rule | None = None,
    block: _Rule | None = None,
    shared_mem: _Rule = 0,
    stream: object = None,
    cluster: _Rule | None = None,
    cooperative: bool | _Function = False,
    overlap: bool | _Function = False,
) -> Any:
    """Registers `namespace::name` as an operator that `torch.compile` can trace, and returns it.

    A function's annotations give the schema, and `mutates` names what it writes to. A `Kernel`'s
    signature gives both, and its launch is `grid` and the keywords after it: each a value, or a
    function of the kernel's arguments. A tuned kernel has its own.

    `shapes` takes the operator's arguments and returns empty results. Given with a `Kernel`, it
    turns the pointers that the kernel writes into results. `backward` and `setup_context` are those
    of `torch.library.register_autograd`.
    """
    import torch

    if not hasattr(torch.library, "custom_op"):
        raise Error(
            f"torch {torch.__version__} cannot trace such an operator.\nInstall 2.4 or later."
        )
    from . import defined_operators

    given: dict[str, Any] = {
        "mutates": mutates if mutates is None else list(map(str, as_list(mutates)))
    }
    given |= {"shapes": shapes, "backward": backward, "setup_context": setup_context}
    launch = rules_of(grid=grid, block=block, shared_mem=shared_mem, stream=stream)
    launch |= rules_of(cluster=cluster, cooperative=cooperative, overlap=overlap)
    function, schema, written = kernel_or_function, None, given["mutates"] or []
    inputs: list[Parameter] = []
    if isinstance(function, _native.Kernel) and (grid is None or block is None):
        raise ArgumentError(f"{qualname} needs its kernel's shape.\nGive grid= and block=.")
    if isinstance(function, Tuned) and launch.keys() - {"stream"}:
        raise ArgumentError(f"{qualname} is a tuned kernel.\nGive the shape to autotune.")
    if isinstance(function, _native.Kernel | Tuned):
        parameters = _parameters_of(function, given["mutates"])
        inputs = [each for each in parameters if not (each.may_write and shapes)]
        written = [each.name for each in inputs if each.may_write]
        schema = _schema_of(parameters, returns_them=shapes is not None)
        function, shapes = _launcher(function, parameters, inputs, launch, shapes)
    elif mutates is None:
        raise ArgumentError(
            f"{qualname} does not say what its function writes to.\n"
            "Name those parameters in mutates=, or give mutates=[]."
        )
    elif launch:
        raise ArgumentError(
            f"{qualname} is a function.\nGive the shape where it launches a kernel."
        )
    if backward is not None and written:
        raise ArgumentError(
            f"{qualname} writes to {written[0]}, so torch allows it no backward.\n"
            "Return the result, and give shapes=."
        )
    operator = torch.library.custom_op(qualname, function, mutates_args=written, schema=schema)
    if shapes is not None:
        operator.register_fake(shapes)
    if backward is not None:
        operator.register_autograd(backward, setup_context=setup_context)
    defined_operators.adopt(operator, inputs, (custom_op, kernel_or_function, given | launch))
    return operator


def _parameters_of(kernel: _native.Kernel | Tuned, mutates: list[str] | None) -> list[Parameter]:
    """Only those that count as written may be."""
    declared = kernel.parameters() if isinstance(kernel, Tuned) else parameters_of(kernel)
    parameters = []
    unmatched = set(mutates or [])
    for index, each in enumerate(declared):
        name = each.name or f"argument_{index + 1}"
        if not each.kind:
            raise ArgumentError(
                f"{kernel.signature} takes {name} as a struct, which an operator cannot.\n"
                "Pass a function that builds it and launches the kernel."
            )
        is_written = each.may_write and (mutates is None or name in mutates)
        unmatched -= {name} if is_written else set()
        parameters.append(
            each._replace(name=name + "_" * keyword.iskeyword(name), may_write=is_written)
        )
    if unmatched:
        raise ArgumentError(
            f"mutates has {min(unmatched)}.\nName only writable pointers of {kernel.signature}"
        )
    if not any(each.may_write for each in parameters):
        raise ArgumentError(
            f"{kernel.signature} writes to no tensor, so a compiled model would drop the call.\n"
            "Give it a pointer that is not const, and name that in mutates= if you give any."
        )
    return parameters


def _schema_of(parameters: list[Parameter], returns_them: bool) -> str:
    listed = [
        f"Tensor(a{index}!)? {name}" if is_written else f"{kind} {name}"
        for index, (name, kind, is_written, *_) in enumerate(parameters)
        if not (is_written and returns_them)
    ]
    results = ["Tensor"] * (len(parameters) - len(listed))
    return f"({', '.join(listed)}) -> " + (
        "Tensor" if len(results) == 1 else f"({', '.join(results)})"
    )


def _as_a_pointer_needs(tensor: Any, alignment: int) -> Any:
    """The tensor or, if a plain pointer could not take it, a copy."""
    if tensor is None:
        return None
    if tensor.is_neg() or tensor.is_conj():
        tensor = tensor.resolve_neg().resolve_conj()
    if alignment:
        tensor = tensor.contiguous()
        if alignment > tensor.element_size() and tensor.data_ptr() % alignment:
            return tensor.clone()
    return tensor


def _launcher(
    kernel: _native.Kernel | Tuned,
    parameters: list[Parameter],
    inputs: list[Parameter],
    rules: dict[str, Any],
    shapes: _Function | None,
) -> tuple[_Function, _Function | None]:
    """The operator's function, and the one that makes its empty results."""
    results = [each for each in parameters if each not in inputs]
    read = [
        (at, each.alignment)
        for at, each in enumerate(inputs)
        if each.kind == "Tensor?" and not each.may_write
    ]

    def prepare(given: tuple[object, ...]) -> list[object]:
        arguments = list(given)
        for at, alignment in read:
            arguments[at] = _as_a_pointer_needs(arguments[at], alignment)
        return arguments

    def launch(arguments: list[object]) -> None:
        kernel(*arguments, **shape_by(rules, arguments))

    if shapes is None:
        return lambda *given: launch(prepare(given)), None

    def allocate(*given: object) -> Any:
        made = shapes(*given)
        made = made if isinstance(made, tuple | list) else (made,)
        if len(made) != len(results):
            raise ArgumentError(
                f"shapes gave {len(made)} tensors.\n"
                f"Return one for each of the {len(results)} that {kernel.signature} writes."
            )
        # `empty_like` copies an input's strides, which a plain pointer does not follow.
        made = [
            t.contiguous() if each.alignment else t for t, each in zip(made, results, strict=True)
        ]
        return made[0] if len(made) == 1 else tuple(made)

    def allocate_and_launch(*given: object) -> object:
        made = allocate(*given)
        sources = iter(prepare(given)), iter(made if len(results) > 1 else [made])
        launch([next(sources[each.may_write]) for each in parameters])
        return made

    return allocate_and_launch, allocate
