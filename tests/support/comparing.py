"""Comparing results with references."""

import torch


def assert_all_near(actual, expected, tolerance):
    """The error's norm, relative to the reference's."""
    for ours, reference in zip(actual, expected, strict=True):
        assert ours.shape == reference.shape
        assert (ours.double() - reference).norm() / reference.norm() < tolerance


def assert_same_with_gradients(function, reference, inputs, tolerance):
    """The reference runs in float64."""
    inputs = [each.detach().requires_grad_() for each in inputs]
    exact = [each.detach().double().requires_grad_() for each in inputs]
    output, expected = function(*inputs), reference(*exact)
    seed = torch.randn_like(output)
    assert_all_near(
        [output, *torch.autograd.grad(output, inputs, seed)],
        [expected, *torch.autograd.grad(expected, exact, seed.to(expected.dtype))],
        tolerance,
    )
