import importlib
import sys
import types

import pytest
import torch
from comparing import assert_all_near
from recording import address_of, shape_of

import cubinet

pytestmark = pytest.mark.slow

BATCH, WIDTH, STATE, LENGTH = 2, 48, 16, 300


@pytest.fixture(scope="module")
def site(install):
    return install("mamba_ssm")


def test_a_forward_and_a_backward_compile_one_kernel_each(driver, zeros, site):
    extension = importlib.import_module("selective_scan_cuda")
    before = cubinet.stats().compiles
    u, delta, seed = (zeros(BATCH, WIDTH, LENGTH) for _ in range(3))
    inputs = u, delta, zeros(WIDTH, STATE), *(zeros(BATCH, 1, STATE, LENGTH) for _ in "BC")
    extension.fwd(*inputs, None, None, None, True)
    extension.bwd(*inputs, None, None, None, seed, None, None, None, True, False)
    for step, launch in zip(["fwd", "bwd"], driver.take("launch"), strict=True):
        assert f"selective_scan_{step}_kernel" in launch["kernel"]
        assert shape_of(launch) == ([BATCH, WIDTH, 1], [32, 1, 1])
        assert all(address_of(each).hex() in launch["arguments"][0] for each in inputs)
    assert cubinet.stats().compiles == before + 2


@pytest.fixture
def interface(gpu, site, monkeypatch):
    """The package's `__init__` imports its other models, and the compilers that those need."""
    package = types.ModuleType("mamba_ssm")
    package.__path__ = [str(site / "mamba_ssm")]
    monkeypatch.setitem(sys.modules, "mamba_ssm", package)
    return importlib.import_module("mamba_ssm.ops.selective_scan_interface")


@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float32, 1e-4), (torch.bfloat16, 2e-2)])
def test_selective_scan(interface, dtype, tolerance):
    u, delta, z, seed = torch.randn(4, BATCH, WIDTH, LENGTH, dtype=dtype)
    b, c = torch.randn(2, BATCH, STATE, LENGTH, dtype=dtype)
    d, bias = torch.randn(2, WIDTH)
    inputs = [
        each.detach().requires_grad_()
        for each in (u, delta, -torch.rand(WIDTH, STATE), b, c, d, z, bias)
    ]

    def with_gradients(scan):
        output = scan(*inputs, delta_softplus=True)
        return [each.double() for each in (output, *torch.autograd.grad(output, inputs, seed))]

    assert_all_near(
        with_gradients(interface.selective_scan_fn),
        with_gradients(interface.selective_scan_ref),
        tolerance,
    )
