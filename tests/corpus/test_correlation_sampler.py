import importlib

import pytest
import torch
import torch.nn.functional as F
from comparing import assert_same_with_gradients

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def ops(install):
    install("spatial_correlation_sampler")
    return importlib.import_module("spatial_correlation_sampler")


def test_correlation_agrees_with_shifted_products(device, ops):
    def reference(a, b):
        shifted = F.pad(b, [1] * 4).unfold(2, 6, 1).unfold(3, 7, 1)
        return torch.einsum("nchw,ncijhw->nijhw", a, shifted)

    assert_same_with_gradients(
        lambda a, b: ops.spatial_correlation_sample(a, b, patch_size=3),
        reference,
        torch.randn(2, 2, 4, 6, 7),
        1e-6,
    )
