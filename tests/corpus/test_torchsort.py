import importlib

import pytest
import torch

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def ops(install):
    install("torchsort")
    return importlib.import_module("torchsort")


def test_with_little_regularisation_it_sorts_and_ranks(device, ops):
    x = torch.randn(4, 10).double()
    torch.testing.assert_close(ops.soft_sort(x, regularization_strength=1e-5), x.sort().values)
    ranks = x.argsort().argsort().double() + 1
    torch.testing.assert_close(ops.soft_rank(x, regularization_strength=1e-5), ranks)


@pytest.mark.parametrize("kind", ["l2", "kl"])
def test_gradients_agree_with_differences(device, ops, kind):
    x = torch.randn(4, 10).double().requires_grad_()
    assert torch.autograd.gradcheck(lambda x: ops.soft_rank(x, kind), [x], atol=1e-3)
