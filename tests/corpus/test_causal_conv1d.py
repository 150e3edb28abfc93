import importlib
import struct

import pytest
import torch
from comparing import assert_all_near, assert_same_with_gradients
from recording import address_of, shape_of

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def package(install):
    install("causal_conv1d")
    return importlib.import_module("causal_conv1d.causal_conv1d_interface")


@pytest.mark.parametrize("width", [2, 4])
def test_the_width_chooses_the_kernel_that_is_launched(driver, zeros, package, width):
    x, weight, out = zeros(2, 64, 152), zeros(64, width), zeros(2, 64, 152)
    extension = importlib.import_module("causal_conv1d_cuda")
    extension.causal_conv1d_fwd(x, weight, None, None, None, out, None, True)
    launch = driver.launch()
    assert f"fwd_kernel_traitsILi128ELi{width}ELb1EffE" in launch["kernel"]
    assert shape_of(launch) == ([2, 64, 1], [128, 1, 1])
    (parameters,) = launch["arguments"]
    assert struct.unpack_from("4i?", parameters) == (2, 64, 152, width, True)
    assert all(address_of(each) in parameters for each in (x, weight, out))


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
