"""torch's own `cpp_extension`, and how it reads its arguments."""

import importlib
import os
from collections.abc import Callable
from typing import Any

TARGET = "torch.utils.cpp_extension"


def torch_original(name: str) -> Any:
    """torch's own function of that name, whether or not it is patched."""
    function = getattr(importlib.import_module(TARGET), name)
    return getattr(function, "_cubinet_original", function)


def is_cuda_file(path: object) -> bool:
    return os.path.splitext(str(path))[1] in (".cu", ".cuh")


def parameter_names(function: Any) -> tuple[str, ...]:
    """`inspect.signature` would take a tenth of a warm load."""
    while hasattr(function, "__wrapped__"):
        function = function.__wrapped__
    code = getattr(function, "__code__", None)
    return code.co_varnames[: code.co_argcount + code.co_kwonlyargcount] if code else ()


def by_keyword(function: Callable[..., Any], *args: Any, **kwargs: Any) -> dict[str, Any]:
    """Releases of torch differ in the order of their parameters."""
    names = parameter_names(function)
    if len(args) <= len(names) and kwargs.keys() <= set(names[len(args) :]):
        return dict(zip(names, args, strict=False), **kwargs)
    import inspect  # it would add a third to the time of `import cubinet`

    return dict(inspect.signature(function).bind(*args, **kwargs).arguments)
