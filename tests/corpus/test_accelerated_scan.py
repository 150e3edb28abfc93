import importlib

import pytest
import torch
from comparing import assert_same_with_gradients

import cubinet

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def warp(unpack, patch):
    patch.syspath_prepend(unpack("accelerated_scan"))
    with cubinet.patch_torch():
        return importlib.import_module("accelerated_scan.warp")


def test_it_compiles(warp):
    assert callable(warp.warpscan_backward)


# From 4096 on it gives wrong results in half precision, and from 8192 in float32, under nvcc too.
@pytest.mark.parametrize("length", [32, 256, 1024])
@pytest.mark.parametrize(
    ("dtype", "tolerance"), [(torch.float32, 1e-5), (torch.float16, 5e-3), (torch.bfloat16, 4e-2)]
)
def test_scan(gpu, warp, length, dtype, tolerance):
    reference = importlib.import_module("accelerated_scan.ref").scan
    inputs = [torch.rand(2, 3, length).to(dtype), torch.randn(2, 3, length).to(dtype)]
    assert_same_with_gradients(warp.scan, reference, inputs, tolerance)
