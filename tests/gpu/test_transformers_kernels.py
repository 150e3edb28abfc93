"""The unedited CUDA sources of `transformers` 4.57.6, against references in float64."""

from importlib.metadata import distribution

import pytest
import torch
import torch.nn.functional as F
from comparing import assert_all_near

from cubinet.cpp_extension import load


@pytest.fixture
def sources(monkeypatch):
    monkeypatch.setenv("PATH", "")
    return distribution("transformers").locate_file("transformers/kernels")


@pytest.mark.parametrize(
    ("dtype", "suffix", "tolerance"), [(torch.float32, "", 1e-5), (torch.bfloat16, "_bf16", 2e-2)]
)
def test_wkv(sources, dtype, suffix, tolerance):
    flags = [
        "-res-usage",
        "--maxrregcount 60",
        "--use_fast_math",
        "-O3",
        "-Xptxas -O3",
        "--extra-device-vectorization",
        "-DTmax=64",
    ]
    module = load("wkv_64", sorted((sources / "rwkv").glob("wkv_*")), extra_cuda_cflags=flags)
    B, T, C = 2, 23, 64
    decay, u = torch.randn(C, device="cuda"), torch.randn(C, device="cuda").to(dtype)
    k, v, gradient = torch.randn(3, B, T, C, device="cuda").to(dtype)
    y, gk, gv = torch.full((3, B, T, C), torch.nan, dtype=dtype, device="cuda")
    gw, gu = torch.full((2, B, C), torch.nan, dtype=dtype, device="cuda")
    getattr(module, f"forward{suffix}")(-decay.exp(), u, k, v, y)
    getattr(module, f"backward{suffix}")(-decay.exp(), u, k, v, y, gradient, gw, gu, gk, gv)

    inputs = decay, u, k, v = [each.double().requires_grad_() for each in (decay, u, k, v)]
    age = (torch.arange(T)[:, None] - torch.arange(T)).cuda()[..., None]
    bias = torch.where(age == 0, u, (1 - age) * decay.exp()).masked_fill(age < 0, -torch.inf)
    expected = ((bias + k[:, None]).softmax(2) * v[:, None]).sum(2)
    gradients = torch.autograd.grad(expected, inputs, gradient.double())
    assert_all_near([y, gw.sum(0), gu.sum(0), gk, gv], [expected, *gradients], tolerance)


@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float32, 1e-5), (torch.float64, 1e-12)])
@pytest.mark.parametrize("channels", [32, 71, 1025])
def test_deformable_attention(sources, dtype, tolerance, channels):
    root = sources / "deta"
    files = [root / "vision.cpp", *root.glob("cpu/*.cpp"), *root.glob("cuda/*.cu")]
    module = load(
        "MultiScaleDeformableAttention",
        files,
        ["-DWITH_CUDA=1"],
        ["-DCUDA_HAS_FP16=1"],
        extra_include_paths=[root],
        with_cuda=True,
    )
    levels, B, heads, queries, points = [(6, 4), (3, 2)], 4, 2, 5, 3
    value = torch.randn(B, 30, heads, channels, device="cuda", dtype=dtype)
    where = torch.rand(B, queries, heads, 2, points, 2, device="cuda", dtype=dtype)
    weight = torch.rand(B, queries, heads, 2, points, device="cuda", dtype=dtype)
    arguments = value, torch.tensor(levels).cuda(), torch.tensor([0, 24]).cuda(), where, weight
    output = module.ms_deform_attn_forward(*arguments, 2)
    gradient = torch.randn_like(output)
    actual = [output, *module.ms_deform_attn_backward(*arguments, gradient, 2)]

    inputs = value, where, weight = [
        each.double().requires_grad_() for each in (value, where, weight)
    ]
    expected = 0
    for level, (part, shape) in enumerate(zip(value.split([24, 6], 1), levels, strict=True)):
        image = part.permute(0, 2, 3, 1).reshape(B * heads, channels, *shape)
        grid = where[:, :, :, level].transpose(1, 2).flatten(0, 1) * 2 - 1
        samples = F.grid_sample(image, grid, align_corners=False).unflatten(0, (B, heads))
        expected = expected + torch.einsum(
            "bhcqp,bqhp->bqhc", samples, weight[:, :, :, level]
        ).flatten(2)
    assert_all_near(
        actual, [expected, *torch.autograd.grad(expected, inputs, gradient.double())], tolerance
    )
