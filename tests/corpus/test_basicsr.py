import importlib
import itertools
import sys
from types import ModuleType, SimpleNamespace

import pytest
import torch
import torch.nn.functional as F
from comparing import assert_same_with_gradients

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def ops(install, patch):
    patch.setenv("BASICSR_EXT", "True")
    # Its own __init__ imports OpenCV and much else.
    package = ModuleType("basicsr")
    package.__path__ = [str(install("basicsr") / "basicsr")]
    patch.setitem(sys.modules, "basicsr", package)
    names = {"dcn": "dcn.deform_conv", "act": "fused_act.fused_act", "fir": "upfirdn2d.upfirdn2d"}
    return SimpleNamespace(
        **{key: importlib.import_module(f"basicsr.ops.{name}") for key, name in names.items()}
    )


def test_it_installs(ops):
    assert callable(ops.dcn.deform_conv_ext.deform_conv_forward)
    assert callable(ops.act.fused_act_ext.fused_bias_act)
    assert callable(ops.fir.upfirdn2d_ext.upfirdn2d)


def deformable(image, offset, mask, weight):
    """A 3x3 convolution with a padding of 1."""
    size = image.shape[-1]
    rows, columns = torch.meshgrid(torch.arange(size), torch.arange(size), indexing="ij")
    output = 0
    for tap, (i, j) in enumerate(itertools.product(range(3), repeat=2)):
        where = torch.stack(
            [columns + j - 1 + offset[:, 2 * tap + 1], rows + i - 1 + offset[:, 2 * tap]], -1
        )
        samples = F.grid_sample(image, where * 2 / (size - 1) - 1, align_corners=True)
        output = output + torch.einsum(
            "bchw,oc->bohw", samples * mask[:, tap, None], weight[..., i, j]
        )
    return output


def test_deformable_convolutions(gpu, ops):
    image, offset, weight = (
        torch.randn(4, 3, 7, 7),
        torch.randn(4, 18, 7, 7),
        torch.randn(5, 3, 3, 3),
    )
    mask, bias = torch.rand(4, 9, 7, 7), torch.randn(5)
    assert_same_with_gradients(
        lambda *inputs: ops.dcn.deform_conv(*inputs, 1, 1),
        lambda image, offset, weight: deformable(image, offset, torch.ones_like(mask[:1]), weight),
        # For a larger batch, its own views of its buffers are wrong.
        [image[:1], offset[:1], weight],
        1e-5,
    )
    assert_same_with_gradients(
        lambda *inputs: ops.dcn.modulated_deform_conv(*inputs, 1, 1),
        lambda *inputs: deformable(*inputs[:4]) + inputs[4][:, None, None],
        [image, offset, mask, weight, bias],
        1e-5,
    )


@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float32, 1e-6), (torch.float16, 2e-3)])
def test_fused_activation(gpu, ops, dtype, tolerance):
    assert_same_with_gradients(
        ops.act.fused_leaky_relu,
        lambda x, bias: F.leaky_relu(x + bias[:, None, None], 0.2) * 2**0.5,
        [torch.randn(2, 5, 6, 7).to(dtype), torch.randn(5).to(dtype)],
        tolerance,
    )


@pytest.mark.parametrize(("up", "down", "taps"), [(1, 1, 3), (2, 1, 4), (1, 2, 4), (3, 2, 6)])
def test_upfirdn2d(gpu, ops, up, down, taps):
    kernel = torch.rand(taps, taps)
    assert_same_with_gradients(
        lambda x: ops.fir.upfirdn2d(x, kernel, up, down, (2, 1)),
        lambda x: ops.fir.upfirdn2d_native(x, kernel.double(), up, up, down, down, 2, 1, 2, 1),
        [torch.randn(2, 3, 20, 17)],
        1e-5,
    )
