"""Makes a Python function, with its gradients, of what `PD_BUILD_OP` describes."""

import inspect
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import paddle

from .._core.errors import ArgumentError, Error, UnsupportedError
from .requests import contiguous

_Values = dict[str, Any]  # for each plain name: a tensor, a list of them, None or an attribute
_GRAD = "@GRAD"


def _plain(name: str) -> str:
    """With no mark but that of a gradient."""
    return re.sub(r"@VECTOR|@OPTIONAL|@NEW|:.*", "", name).strip()


def _flat(values: Iterable[Any]) -> list[Any]:
    return [each for value in values for each in (value if isinstance(value, list) else [value])]


def _mapped(function: Callable[[Any], Any], tensors: Iterable[Any]) -> list[Any]:
    """None stays None."""
    return [None if each is None else function(each) for each in tensors]


def _grouped(flat: Iterable[Any], like: _Values) -> _Values:
    items = iter(flat)
    return {
        name: [next(items) for _ in value] if isinstance(value, list) else next(items)
        for name, value in like.items()
    }


@dataclass
class Operator:
    """A forward operator, or the gradient of another `Operator`."""

    name: str
    inputs: Sequence[str] = ()
    outputs: Sequence[str] = ()
    attributes: Sequence[str] = ()
    in_place: Sequence[tuple[str, str]] = ()
    kernel: Any = None
    gradient: "Operator | None" = None

    def describe(self, field: str, value: Any) -> None:
        """Takes what one call of the builder says."""
        if field == "in_place":
            value = [(_plain(each), _plain(result)) for each, result in value]
        elif field != "kernel":
            value = list(map(_plain, value))
        setattr(self, field, value)

    def as_function(self) -> Callable[..., Any]:
        names = [*self.inputs, *self.attributes]
        signature = inspect.Signature(
            [
                inspect.Parameter(each.lower(), inspect.Parameter.POSITIONAL_OR_KEYWORD)
                for each in names
            ]
        )

        def function(*positional: Any, **keywords: Any) -> Any:
            if not paddle.in_dynamic_mode():
                raise UnsupportedError(
                    f"cubinet runs {self.name} only in dynamic mode.\n"
                    "Call it outside to_static, or use Paddle's own build."
                )
            if keywords or len(positional) != len(names):
                positional = signature.bind(*positional, **keywords).args
            values = [list(each) if isinstance(each, tuple) else each for each in positional]
            count = len(self.inputs)
            inputs, attributes = (
                dict(zip(names[part], values[part], strict=True))
                for part in (slice(count), slice(count, None))
            )
            if any(not isinstance(each, paddle.Tensor | None) for each in _flat(inputs.values())):
                raise ArgumentError(
                    f"{self.name} got an input that is no tensor.\nIts inputs are {names[:count]}."
                )
            results = list(self.run(inputs, attributes, {}).values())
            return results[0] if len(results) == 1 else results

        function.__name__ = function.__qualname__ = self.name
        vars(function)["__signature__"] = signature
        return function

    def run(self, inputs: _Values, attributes: _Values, like: _Values) -> _Values:
        """`like` says how long each result is that is a list."""
        tensors = _flat(inputs.values())
        known = like | self.written(inputs)
        shapes = {each: known.get(each) for each in self.outputs}
        is_tracked = paddle.is_grad_enabled() and any(
            each is not None and not each.stop_gradient for each in tensors
        )
        if is_tracked and self.gradient is not None:
            return self.track(inputs, attributes, shapes, None)
        with paddle.no_grad():
            return self.compute(inputs, attributes, shapes)

    def track(
        self, inputs: _Values, attributes: _Values, shapes: _Values, known: _Values | None
    ) -> _Values:
        """The results, with their history. With `known`, they are those, and nothing runs."""
        tensors = _flat(inputs.values())
        # A view stands for an input's history as it is now, whatever is later written to it.
        views = _mapped(lambda each: each.reshape(each.shape), tensors if self.retraces else [])
        results = _Tracked.apply(self, (inputs, attributes, shapes, known, views), *tensors)
        return _grouped(results if isinstance(results, tuple | list) else [results], shapes)

    @property
    def retraces(self) -> bool:
        """Whether a second gradient needs a result's history.

        A result that is saved with its history keeps itself alive, so a backward makes that anew.
        """
        if self.gradient is None or self.gradient.gradient is None:
            return False
        changed = {*self.outputs, *(each for each, _ in self.in_place)}
        return not changed.isdisjoint(self.gradient.inputs)

    def written(self, inputs: _Values) -> _Values:
        """The results that are inputs changed in place."""
        return {result: inputs[each] for each, result in self.in_place}

    def compute(self, inputs: _Values, attributes: _Values, shapes: _Values) -> _Values:
        written = self.written(inputs)
        targets = [each for each in _flat(written.values()) if each is not None]
        if not all(each.is_contiguous() for each in targets):
            raise ArgumentError(
                f"{self.name} would write to a tensor that is not contiguous.\nPass a copy."
            )
        given = _grouped(_mapped(contiguous, _flat(inputs.values())), inputs)
        returned, after = self.kernel(
            *given.values(), *(attributes[each] for each in self.attributes)
        )
        if not set(map(id, after)) <= set(map(id, _flat(given.values()))):
            raise UnsupportedError(
                f"{self.name} assigned another tensor to an input.\n"
                "Write to it, or return the new one."
            )
        fresh = {name: like for name, like in shapes.items() if name not in written}
        if len(returned) != len(_flat(fresh.values())):
            raise Error(
                f"{self.name} returned {len(returned)} tensors.\n"
                f"Return one for each of {list(fresh)}."
            )
        # A result may be an input, or another result.
        results = written | _grouped(_mapped(paddle.Tensor.detach, returned), fresh)
        return {name: results[name] for name in shapes}


class _Tracked(paddle.autograd.PyLayer):  # type: ignore[misc]
    @staticmethod
    def forward(
        context: Any,
        operator: Operator,
        call: tuple[_Values, _Values, _Values, _Values | None, list[Any]],
        *tensors: Any,
    ) -> tuple[Any, ...]:
        inputs, attributes, shapes, given, views = call
        is_new = given is None
        results = (
            operator.compute(inputs, attributes, shapes) if given is None else _detached(given)
        )
        assert operator.gradient is not None
        known = inputs | results
        kept = {name: known[name] for name in operator.gradient.inputs if name in known}
        is_plain = operator.retraces or operator.gradient.gradient is None
        context.save_for_backward(*_flat((_detached(kept) if is_plain else kept).values()))
        context.retrace = views and (
            operator,
            _grouped(views, inputs),
            _outline(shapes),
            _detached(results),
        )
        context.call = (
            operator.gradient,
            attributes,
            *(_outline(each) for each in (inputs, results, kept)),
        )
        context.wanted = _mapped(lambda each: not each.stop_gradient, tensors)
        changed = _flat(operator.written(inputs).values()) if is_new else []
        context.versions = _mapped(
            lambda each: each.inplace_version + any(each is other for other in changed),
            _flat(kept.values()),
        )
        return tuple(_flat(results.values()))

    @staticmethod
    def backward(context: Any, *slopes: Any) -> tuple[Any, ...]:
        gradient, attributes, inputs, results, kept = context.call
        saved = context.saved_tensor() if kept else ()
        if context.versions != _mapped(lambda each: each.inplace_version, saved):
            raise Error(
                f"a tensor that {gradient.name} needs was changed in place.\nChange a copy of it."
            )
        given = iter(slopes)
        arriving = _grouped(
            (next(given) if each else None for each in _flat(results.values())), results
        )
        known = _grouped(saved, kept)
        if context.retrace and paddle.is_grad_enabled():
            operator, views, shapes, values = context.retrace
            again = operator.track(views, attributes, shapes, values)
            known = views | again | {each: again[result] for each, result in operator.in_place}
        known |= {name + _GRAD: each for name, each in arriving.items()}
        # Another part of the graph may be using the same gradient.
        shared = {name: known[name] for name, _ in gradient.in_place}
        copies = _mapped(lambda each: each.clone().contiguous(), _flat(shared.values()))
        known |= _grouped(copies, shared)
        like = {name + _GRAD: each for name, each in inputs.items()}
        found = gradient.run({name: known[name] for name in gradient.inputs}, attributes, like)
        leaving = _flat(found.get(name, [None] * len(_flat([each]))) for name, each in like.items())
        return tuple(
            each if is_wanted else None
            for each, is_wanted in zip(leaving, context.wanted, strict=True)
            if is_wanted is not None
        )


def _detached(values: _Values) -> _Values:
    return _grouped(_mapped(paddle.Tensor.detach, _flat(values.values())), values)


def _outline(values: _Values) -> _Values:
    """Whether each tensor is there. It keeps none of them alive."""
    return _grouped((each is not None for each in _flat(values.values())), values)
