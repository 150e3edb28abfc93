import importlib
import itertools
import struct
import sys
from types import ModuleType, SimpleNamespace

import pytest
import torch
import torch.nn.functional as F
from comparing import assert_same_with_gradients
from recording import address_of, shape_of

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


def test_each_installed_extension_launches_its_kernel(driver, zeros, ops):
    image, bias = zeros(2, 5, 9, 9), zeros(5)
    out = ops.act.fused_act_ext.fused_bias_act(image, bias, zeros(0), 3, 0, 0.25, 2.0)
    launch = driver.launch()
    assert "fused_bias_act_kernelIf" in launch["kernel"]
    assert shape_of(launch) == ([2, 1, 1], [128, 1, 1])  # 810 elements, four for a thread
    assert launch["arguments"][:3] == list(map(address_of, (out, image, bias)))
    assert b"".join(launch["arguments"][4:]) == struct.pack(
        "2i2f6i", 3, 0, 0.25, 2, 4, 810, 81, 5, 1, 0
    )

    image, taps = zeros(6, 8, 8, 1), zeros(4, 4)
    out = ops.fir.upfirdn2d_ext.upfirdn2d(image, taps, 2, 2, 1, 1, 2, 1, 2, 1)
    launch = driver.launch()
    assert "upfirdn2d_kernelIfLi2ELi2ELi1ELi1ELi4ELi4E" in launch["kernel"]
    assert out.shape == (6, 16, 16, 1)
    assert launch["arguments"][:3] == list(map(address_of, (out, image, taps)))

    image, offset = zeros(1, 3, 7, 7), zeros(1, 18, 7, 7)
    buffers = zeros(1, 5, 7, 7), zeros(0), zeros(0)
    ops.dcn.deform_conv_ext.deform_conv_forward(
        image, zeros(5, 3, 3, 3), offset, *buffers, 3, 3, *[1] * 9
    )
    launch = driver.launch()
    assert "deformable_im2col_gpu_kernelIf" in launch["kernel"]
    assert launch["arguments"][:3] == [
        struct.pack("i", 3 * 7 * 7),
        address_of(image),
        address_of(offset),
    ]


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
