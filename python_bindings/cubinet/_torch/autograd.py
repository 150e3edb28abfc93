"""C++ autograd functions, as Python's. Each public function's name is a request's."""

import weakref
from collections.abc import Callable
from typing import Any

import torch

_Tensors = list[torch.Tensor | None]


def define_autograd_function(
    name: str,
    create: Callable[[], int],
    destroy: Callable[[int], None],
    run_forward: Callable[..., _Tensors],
    run_backward: Callable[..., _Tensors],
) -> type:
    """The first argument of the last three is C++'s own context, which `create` makes."""

    def forward(context: Any, work: int, *inputs: object) -> object:
        context.own = create()
        weakref.finalize(context, destroy, context.own).atexit = False
        context.edges = [at + 1 for at, each in enumerate(inputs) if each is not None]
        return tuple(run_forward(context.own, context, work))

    def backward(context: Any, *gradients: object) -> object:
        return None, *run_backward(context.own, context, gradients)

    methods = {"forward": staticmethod(forward), "backward": staticmethod(backward)}
    return type(name, (torch.autograd.Function,), methods)


def python_apply_function(function: Any, work: int, inputs: _Tensors) -> object:
    return function.apply(work, *inputs)


def tell_context(context: Any, method: str, arguments: list[object]) -> None:
    getattr(context, method)(*arguments)


def saved_tensors(context: Any) -> object:
    return context.saved_tensors


def needs_input_grad(context: Any, edge: int) -> bool:
    return bool(context.needs_input_grad[context.edges[edge]])


def python_grad(
    outputs: Any, inputs: Any, seeds: Any, retain: bool | None, create: bool, allow_unused: bool
) -> object:
    return torch.autograd.grad(outputs, inputs, seeds or None, retain, create, True, allow_unused)


def python_backward(
    outputs: Any, seeds: Any, retain: bool | None, create: bool, inputs: Any
) -> None:
    torch.autograd.backward(outputs, seeds or None, retain, create, inputs=inputs or None)
