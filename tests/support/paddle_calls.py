"""Calls of tests/sources/paddle/operators.cc. Each gives what a program would see."""

import paddle


def leaf(*shift, dtype="float32"):
    values = paddle.arange(6, dtype=dtype).reshape([2, 3]) / 4 - sum(shift)
    values.stop_gradient = False
    return values


def gradients(ops):
    x, wide = leaf(0.5), leaf(dtype="float64")
    y = ops.cube(x.T, by=2)
    (y * y).sum().backward()
    with paddle.no_grad():
        untracked = ops.cube(wide, 0.5)
    return y, x.grad, untracked


def second_gradients(ops):
    x = leaf()
    (slope,) = paddle.grad(ops.cube(x, 2.0).sum(), x, create_graph=True)
    (slope * slope).sum().backward()
    return slope, x.grad


def lists_and_options(ops):
    a, b, bias, fixed = leaf(), leaf(1), leaf(2), leaf(3).detach()
    first, second = ops.blend([a, fixed, b], bias, 0, 0.25)
    (first + second * second).sum().backward()
    alone = ops.blend([a], None, 0, 3.0)
    (alone[0] - alone[1]).sum().backward()
    return first, second, *alone, a.grad, b.grad, bias.grad, fixed.grad


def in_place(ops):
    x, y = leaf(), leaf(1)
    held = x * 3
    out = ops.add_to(held, y)
    (out * out).sum().backward()
    plain = leaf().detach()
    ops.add_to(plain, y.detach())
    return held, out, x.grad, y.grad, plain


def attributes(ops):
    return ops.count(leaf().T, True, 2**40, "word", [1, 2], [0.5], ["a", "b"])


def library(ops):
    return ops.library(leaf(0.5).detach())


def seen(call, ops):
    """Each value's dtype, and all its digits."""
    return [each if each is None else [each.dtype.name, str(each.tolist())] for each in call(ops)]


CALLS = gradients, second_gradients, lists_and_options, in_place, attributes, library
