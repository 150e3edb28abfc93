"""Operators that host code calls by name, its guards, and `IValue`.

Each public function's name is a request's, but for the last.
"""

import contextlib
from collections.abc import Callable
from operator import attrgetter
from typing import Any

import torch

from .values import DTYPE_NAMES


def find_overload(name: str, overload: str) -> object:
    space, _, operator = name.partition("::")
    try:
        return getattr(getattr(getattr(torch.ops, space), operator), overload or "default")
    except (AttributeError, RuntimeError):
        return None


def run_overload(overload: Any, *given: object) -> object:
    parameters = overload._schema.arguments
    if len(given) != len(parameters):
        raise RuntimeError(f"host code gave {len(given)} arguments to {overload._schema}")
    pairs = list(zip(parameters, given, strict=True))
    keywords = {each.name: value for each, value in pairs if each.kwarg_only}
    return overload(*(value for each, value in pairs if not each.kwarg_only), **keywords)


def run_iterator_config(
    outputs: list[Any], inputs: list[Any], checks_dtypes: bool, promotes: bool, resizes: bool
) -> tuple[list[torch.Tensor], torch.dtype]:
    """A `TensorIterator`'s operands, broadcast, and their common dtype."""
    given = [each for each in (*inputs, *outputs) if each is not None]
    for name in ("dtype", "device") if checks_dtypes else ("device",):
        if len(found := {getattr(each, name) for each in given}) > 1:
            raise RuntimeError(f"Expected all tensors to have the same {name}, but found {found}")
    sized = inputs if resizes and inputs else given
    shape = torch.broadcast_shapes(*(each.shape for each in sized))  # type: ignore[no-untyped-call]
    common = given[0].dtype
    if promotes:
        common = torch._prims_common.elementwise_dtypes(
            *inputs, type_promotion_kind=torch._prims_common.ELEMENTWISE_TYPE_PROMOTION_KIND.DEFAULT
        )[1]
    model = given[0].expand(shape) if inputs else given[0]
    made = [torch.empty_like(model, dtype=common) if each is None else each for each in outputs]
    for each in made:
        if each.shape != shape and (not resizes or any(each is other for other in inputs)):
            raise RuntimeError(f"output with shape {each.shape} doesn't match the shape {shape}")
        if each.shape != shape:
            each.resize_(shape)
    return made + [each.expand(shape) for each in inputs], common


def _entered(*managers: Callable[[], Any]) -> object:
    stack = contextlib.ExitStack()
    for make in managers:
        stack.enter_context(make())
    return stack


def enter_torch(path: str, *arguments: object) -> object:
    return _entered(lambda: attrgetter(path)(torch)(*arguments))


def _excluding(key: str) -> Any:
    keys: Any = torch._C
    named = keys._dispatch_key_parse("AutocastCUDA" if key == "Autocast" else key)
    return keys._ExcludeDispatchKeyGuard(keys.DispatchKeySet(named))


def exclude_key(key: str) -> object:
    return _entered(lambda: _excluding(key))


def record_range(name: str) -> object:
    is_profiling = torch.autograd._profiler_enabled()  # type: ignore[attr-defined]
    return _entered(*[lambda: torch.profiler.record_function(name)] * is_profiling)


def go_below_views() -> object:
    return _entered(torch._C._AutoDispatchBelowAutograd, lambda: _excluding("ADInplaceOrView"))


def autocast_dtype(device: torch.device, only_if_enabled: bool) -> object:
    # An older torch has a function for each device.
    if hasattr(torch, "get_autocast_dtype"):
        is_on, dtype = torch.is_autocast_enabled(device.type), torch.get_autocast_dtype(device.type)
    elif device.type == "cpu":
        is_on, dtype = torch.is_autocast_cpu_enabled(), torch.get_autocast_cpu_dtype()
    else:
        is_on, dtype = torch.is_autocast_enabled(), torch.get_autocast_gpu_dtype()
    return dtype if is_on or not only_if_enabled else None


_IVALUES: dict[str, Any] = {
    "None": type(None),
    "Int": int,
    "Double": float,
    "Bool": bool,
    "Scalar": int | float | complex,
    "String": str,
    "Tensor": torch.Tensor,
    "Device": torch.device,
    "Generator": torch.Generator,
    "": object,
}


def to_ivalue(value: object) -> object:
    """C++ keeps a dtype as its number."""
    is_dtype = isinstance(value, torch.dtype)
    return DTYPE_NAMES.index(str(value).removeprefix("torch.")) if is_dtype else value


def is_ivalue(kind: str, value: object) -> bool:
    if kind.endswith("List"):
        each = kind.removesuffix("List")
        return isinstance(value, list | tuple) and all(is_ivalue(each, item) for item in value)
    return isinstance(value, _IVALUES[kind]) and not (kind == "Int" and isinstance(value, bool))


def boxed_kernel(operator: str, function: Callable[..., Any]) -> Callable[..., object]:
    """For a kernel of the stable ABI, which takes all its arguments on a stack."""
    name, _, overload = operator.partition(".")

    def call(*args: object, **kwargs: object) -> object:
        schema = torch._C._get_schema(name, overload)
        rest = (kwargs.get(each.name, each.default_value) for each in schema.arguments[len(args) :])
        results = function((len(schema.returns), *args, *rest))
        return results[0] if len(results) == 1 else tuple(results) or None

    return call
