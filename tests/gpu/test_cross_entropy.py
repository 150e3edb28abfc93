"""examples/cross_entropy.cu on torch's and CuPy's arrays, against torch in float64."""

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from comparing import assert_all_near
from recording import ROOT

import cubinet

SOURCE = ROOT / "examples/cross_entropy.cu"
ROWS = 19


def problem(classes, dtype):
    logits = (torch.randn(ROWS, classes, device="cuda") * 5 + 100).to(dtype)
    labels = torch.randint(classes, (ROWS,), device="cuda")
    labels[3] = -100
    exact = logits.double().requires_grad_()
    loss = F.cross_entropy(exact, labels, reduction="none")
    return logits, labels, [loss, *torch.autograd.grad(loss.sum(), exact)]


@pytest.mark.parametrize("classes", [7, 50257])
@pytest.mark.parametrize(
    ("dtype", "tolerance"), [(torch.float32, 1e-5), (torch.float16, 1e-3), (torch.bfloat16, 8e-3)]
)
def test_on_torch_tensors(classes, dtype, tolerance):
    logits, labels, expected = problem(classes, dtype)
    loss, gradient = torch.full((ROWS,), torch.nan).cuda(), torch.full_like(logits, torch.nan)
    kernel = cubinet.load_kernel(SOURCE, template_args=[dtype])
    kernel(logits, labels, classes, loss, gradient, grid=ROWS, block=256)
    assert_all_near([loss, gradient], expected, tolerance)


@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float32, 1e-5), (torch.float16, 1e-3)])
def test_on_cupy_arrays_and_a_side_stream(dtype, tolerance):
    cupy = pytest.importorskip("cupy")
    *inputs, expected = problem(1000, dtype)
    with cupy.cuda.Stream(non_blocking=True):
        logits, labels = (cupy.asarray(each.cpu().numpy()) for each in inputs)
        loss, gradient = cupy.full(ROWS, np.nan, np.float32), cupy.full_like(logits, np.nan)
        kernel = cubinet.load_kernel(SOURCE, template_args=[logits.dtype])
        kernel(logits, labels, 1000, loss, gradient, grid=ROWS, block=96)
        results = [torch.tensor(each.get()).cuda() for each in (loss, gradient)]
    assert_all_near(results, expected, tolerance)
