"""torch's own `cpp_extension`, and how it reads its arguments."""

import contextlib
import importlib
from collections.abc import Callable
from typing import Any

TARGET = "torch.utils.cpp_extension"


def torch_original(name: str) -> Any:
    """torch's own function of that name, whether or not it is patched."""
    function = getattr(importlib.import_module(TARGET), name)
    return getattr(function, "_cubinet_original", function)


def parameter_names(function: Any) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """All, and the required positional ones. `inspect` would take a tenth of a warm load."""
    while hasattr(function, "__wrapped__"):
        function = function.__wrapped__
    code = getattr(function, "__code__", None)
    if code is None:
        return (), ()
    names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    return names, names[: code.co_argcount - len(function.__defaults__ or ())]


def by_keyword(function: Callable[..., Any], *args: Any, **kwargs: Any) -> dict[str, Any]:
    """Releases of torch differ in the order of their parameters."""
    names, required = parameter_names(function)
    count = len(args)
    if count <= len(names) and set(required[count:]) <= kwargs.keys() <= set(names[count:]):
        return dict(zip(names, args, strict=False), **kwargs)
    import inspect  # it would add a third to the time of `import cubinet`

    with contextlib.suppress(TypeError):
        return dict(inspect.signature(function).bind(*args, **kwargs).arguments)
    # Packages try one release's order, and then another's if the error has Python's own words.
    function(*args, **kwargs)
    raise TypeError(f"these arguments do not fit the signature of {function}")
