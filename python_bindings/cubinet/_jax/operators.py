"""Runs a kernel through XLA's foreign function interface. src/xla_handler.cpp is the other half.

Tracing settles all of a launch but its addresses, and gives it a number. That number is the one
attribute of XLA's call.
"""

import importlib
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, TypeAlias

from .._core import _native
from .._core.errors import ArgumentError, Error
from .._core.launch_rules import shape_by
from .._core.templates import parameters_of

_Function: TypeAlias = Callable[..., Any]
_Rule: TypeAlias = int | Sequence[int] | _Function
_TARGET = "cubinet_launch"


def jax_op(
    kernel: _native.Kernel,
    *,
    shapes: _Function,
    grid: _Rule,
    block: _Rule,
    shared_mem: _Rule = 0,
    cluster: _Rule | None = None,
    cooperative: bool | _Function = False,
    backward: _Function | None = None,
) -> _Function:
    """A function of the kernel's other arguments, whose results are its writable pointers.

    `shapes` takes those arguments, and returns a `jax.ShapeDtypeStruct` for each result. `grid` and
    the keywords after it are each a value, or a function of all the kernel's arguments. Numbers
    must be known while tracing. `backward(inputs, results, gradients)` returns a gradient, or None,
    for each input that is an array.
    """
    if not isinstance(kernel, _native.Kernel):
        raise ArgumentError(f"jax_op got {kernel!r:.60}.\nPass the result of load_kernel.")
    rules = {"grid": grid, "block": block, "shared_mem": shared_mem, "cluster": cluster}
    return _Operator(kernel, shapes, rules | {"cooperative": cooperative}, backward)


@cache
def _jax() -> Any:
    jax = importlib.import_module("jax")
    if not hasattr(jax, "ffi"):
        raise Error(f"JAX {jax.__version__} cannot call a kernel.\nInstall 0.6 or later.")
    # On the CPU, the launch says what is wrong with the arrays.
    for platform in ("CUDA", "cpu"):
        jax.ffi.register_ffi_target(_TARGET, _native.xla_handler(), platform)
    return jax


class _Operator:
    def __init__(
        self,
        kernel: _native.Kernel,
        shapes: _Function,
        rules: dict[str, Any],
        backward: _Function | None,
    ) -> None:
        self._kernel, self._shapes, self._rules, self._backward = kernel, shapes, rules, backward
        self._parameters = parameters_of(kernel)
        self._inputs = [at for at, each in enumerate(self._parameters) if not each.may_write]
        self._results = [at for at, each in enumerate(self._parameters) if each.may_write]
        self._numbers: dict[bytes, int] = {}
        self.__name__ = kernel.signature.partition("(")[0]
        if not self._results:
            raise ArgumentError(
                f"{kernel.signature} writes to no array, so XLA would drop the call.\n"
                "Give it a pointer that is not const."
            )

    def __call__(self, *given: Any) -> Any:
        jax = _jax()
        if len(given) != len(self._inputs):
            raise ArgumentError(
                f"{self.__name__} takes {len(self._inputs)} arguments, but got {len(given)}.\n"
                f"Leave out the pointers that it writes to: {self._kernel.signature}"
            )
        values = dict(zip(self._inputs, given, strict=True))
        arrays = {}
        for at, value in values.items():
            if self._parameters[at].kind == "Tensor?" and value is not None:
                arrays[at] = values[at] = jax.numpy.asarray(value)
            elif any(isinstance(leaf, jax.Array) for leaf in jax.tree.leaves(value)):
                raise ArgumentError(
                    f"{self.__name__}: {self._parameters[at].name or at + 1} is a JAX array, and "
                    "must be known while tracing.\nMake it static, or take it through a pointer."
                )
        made = self._shapes(*values.values())
        results = made if isinstance(made, tuple | list) else [made]
        if len(results) != len(self._results):
            raise ArgumentError(
                f"shapes gave {len(results)} results.\n"
                f"Return one for each of the {len(self._results)} that {self.__name__} writes."
            )
        results = [jax.ShapeDtypeStruct(each.shape, each.dtype) for each in results]
        written = dict(zip(self._results, results, strict=True))
        call = jax.ffi.ffi_call(
            _TARGET, results[0] if len(results) == 1 else tuple(results), vmap_method="sequential"
        )
        number = importlib.import_module("numpy").int64(
            self._number(values | written, arrays | written)
        )
        run = partial(call, launch=number)
        if self._backward is not None:
            run = self._with_backward(
                run,
                {at: None if at in arrays else value for at, value in values.items()},
                list(arrays),
            )
        return run(*arrays.values())

    def _number(self, values: dict[int, Any], arrays: dict[int, Any]) -> int:
        import pickle

        arguments = [values[at] for at in range(len(values))]
        shape = shape_by(self._rules, arguments)
        buffers = [(at, each.dtype.name, each.shape) for at, each in arrays.items()]
        others = tuple(None if at in arrays else each for at, each in enumerate(arguments))
        key = pickle.dumps((buffers, shape, others))
        if key not in self._numbers:
            kernel = self._kernel
            if template := _native.template_of(kernel):
                found = {at: (dtype, len(sizes)) for at, dtype, sizes in buffers}
                deciding = [found.get(at, ("untyped", 0)) for at in template.deciding]
                kernel = template.instantiate(deciding, None)
            self._numbers[key] = _native.plan_for_xla(kernel, others, buffers, shape, key)
        return self._numbers[key]

    def _with_backward(self, run: _Function, others: dict[int, Any], places: list[int]) -> Any:
        def forward(*arrays: Any) -> tuple[Any, Any]:
            results = function(*arrays)
            return results, (arrays, results)

        def backward(saved: Any, gradients: Any) -> tuple[Any, ...]:
            inputs = others | dict(zip(places, saved[0], strict=True))
            found = self._backward and self._backward(tuple(inputs.values()), saved[1], gradients)
            return tuple(found) if isinstance(found, tuple | list) else (found,)

        function = _jax().custom_vjp(lambda *arrays: run(*arrays))
        function.defvjp(forward, backward)
        return function
