import importlib

import pytest
import torch
from comparing import assert_all_near, assert_same_with_gradients

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def package(install):
    install("causal_conv1d")
    return importlib.import_module("causal_conv1d.causal_conv1d_interface")


def test_it_installs(package):
    assert callable(importlib.import_module("causal_conv1d_cuda").causal_conv1d_fwd)


@pytest.mark.parametrize("channels_last", [False, True])
@pytest.mark.parametrize("width", [2, 4])
@pytest.mark.parametrize(
    ("dtype", "tolerance"), [(torch.float32, 1e-5), (torch.float16, 2e-3), (torch.bfloat16, 2e-2)]
)
def test_convolution(gpu, package, channels_last, width, dtype, tolerance):
    x = torch.randn(2, 151, 64).mT if channels_last else torch.randn(2, 64, 151)
    assert_same_with_gradients(
        lambda *inputs: package.causal_conv1d_fn(*inputs, activation="silu"),
        lambda *inputs: package.causal_conv1d_ref(*inputs, activation="silu"),
        [x.to(dtype), torch.randn(64, width), torch.randn(64)],
        tolerance,
    )


def test_update(gpu, package):
    inputs = torch.randn(2, 64), torch.randn(2, 64, 4), torch.randn(64, 4), torch.randn(64)
    exact = [each.double() for each in inputs]
    output, expected = (
        package.causal_conv1d_update(*inputs),
        package.causal_conv1d_update_ref(*exact),
    )
    assert_all_near([output, inputs[1]], [expected, exact[1]], 1e-5)
