"""Makes `torch.library` operators of kernels, and of functions that launch them."""

import keyword
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

from .._core import _native
from .._core.errors import ArgumentError, Error
from .._core.loading import as_list

_Function: TypeAlias = Callable[..., Any]
_Rule: TypeAlias = int | Sequence[int] | _Function


class _Parameter(NamedTuple):
    name: str
    kind: str  # as a schema writes it
    is_written: bool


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
) -> Any:
    """Registers `namespace::name` as an operator that `torch.compile` can trace, and returns it.

    A function's annotations give the schema, and `mutates` names what it writes to. A `Kernel`'s
    signature gives both, and its launch is `grid`, `block` and `shared_mem`: each a value, or a
    function of the kernel's arguments.

    `shapes` takes the operator's arguments and returns empty results. Given with a `Kernel`, it
    turns the pointers that the kernel writes into results. `backward` and `setup_context` are those
    of `torch.library.register_autograd`.
    """
    import torch

    if not hasattr(torch.library, "custom_op"):
        raise Error(
            f"torch {torch.__version__} cannot trace such an operator.\nInstall 2.4 or later."
        )
    launch = {"grid": grid, "block": block, "shared_mem": shared_mem}
    function, schema, written = kernel_or_function, None, list(map(str, as_list(mutates)))
    if isinstance(function, _native.Kernel):
        if grid is None or block is None:
            raise ArgumentError(f"{qualname} needs its kernel's shape.\nGive grid= and block=.")
        parameters = _parameters_of(function, None if mutates is None else written)
        written = [] if shapes else [each.name for each in parameters if each.is_written]
        schema = _schema_of(parameters, returns_them=shapes is not None)
        function = _launcher(function, parameters, launch, shapes)
    elif mutates is None:
        raise ArgumentError(
            f"{qualname} does not say what its function writes to.\n"
            "Name those parameters in mutates=, or give mutates=[]."
        )
    elif launch != {"grid": None, "block": None, "shared_mem": 0}:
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
    return operator


def _parameters_of(kernel: _native.Kernel, mutates: list[str] | None) -> list[_Parameter]:
    parameters = []
    unmatched = set(mutates or [])
    for index, (name, kind, may_write) in enumerate(_native.parameters_of(kernel)):
        name = name or f"argument_{index + 1}"
        if not kind:
            raise ArgumentError(
                f"{kernel.signature} takes {name} as a struct, which an operator cannot.\n"
                "Pass a function that builds it and launches the kernel."
            )
        is_written = may_write and (mutates is None or name in mutates)
        unmatched -= {name} if is_written else set()
        parameters.append(_Parameter(name + "_" * keyword.iskeyword(name), kind, is_written))
    if unmatched:
        raise ArgumentError(
            f"mutates has {min(unmatched)}.\nName only writable pointers of {kernel.signature}"
        )
    if not any(each.is_written for each in parameters):
        raise ArgumentError(
            f"{kernel.signature} writes to no tensor, so a compiled model would drop the call.\n"
            "Give it a pointer that is not const, and name that in mutates= if you give any."
        )
    return parameters


def _schema_of(parameters: list[_Parameter], returns_them: bool) -> str:
    listed = [
        f"Tensor(a{index}!)? {name}" if is_written else f"{kind} {name}"
        for index, (name, kind, is_written) in enumerate(parameters)
        if not (is_written and returns_them)
    ]
    results = ["Tensor"] * (len(parameters) - len(listed))
    return f"({', '.join(listed)}) -> " + (
        "Tensor" if len(results) == 1 else f"({', '.join(results)})"
    )


def _launcher(
    kernel: _native.Kernel,
    parameters: list[_Parameter],
    rules: dict[str, Any],
    shapes: _Function | None,
) -> _Function:
    def launch(*arguments: object) -> None:
        shape = {name: rule(*arguments) if callable(rule) else rule for name, rule in rules.items()}
        kernel(*arguments, **shape)

    if shapes is None:
        return launch
    count = sum(each.is_written for each in parameters)

    def allocate_and_launch(*inputs: object) -> object:
        made = shapes(*inputs)
        results = made if isinstance(made, tuple | list) else (made,)
        if len(results) != count:
            raise ArgumentError(
                f"shapes gave {len(results)} tensors.\n"
                f"Return one for each of the {count} that the kernel writes: {kernel.signature}"
            )
        sources = iter(inputs), iter(results)
        launch(*(next(sources[each.is_written]) for each in parameters))
        return results[0] if count == 1 else tuple(results)

    return allocate_and_launch
