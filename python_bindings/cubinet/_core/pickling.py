"""Pickles what holds a user's functions, lambdas among them."""

from collections.abc import Callable


def with_functions(make: Callable[..., object], *arguments: object) -> tuple[object, ...]:
    """What `__reduce__` returns for the result of `make(*arguments)`."""
    import cloudpickle  # type: ignore[import-untyped]

    return _call, (make, cloudpickle.dumps(arguments))


def _call(make: Callable[..., object], arguments: bytes) -> object:
    import pickle

    return make(*pickle.loads(arguments))
