import importlib
import re

import pytest
import torch
from comparing import assert_same_with_gradients
from recording import address_of, shape_of

import cubinet

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def warp(unpack, patch):
    patch.syspath_prepend(unpack("accelerated_scan"))
    with cubinet.patch_torch():
        return importlib.import_module("accelerated_scan.warp")


@pytest.mark.parametrize(("dtype", "mangled"), [(torch.float32, "f"), (torch.float16, "__half")])
def test_a_scan_is_one_launch_with_a_block_for_each_row(driver, zeros, warp, dtype, mangled):
    gates, tokens, out = (zeros(2, 3, 32, dtype=dtype) for _ in range(3))
    warp.warpscan_forward(gates, tokens, out, False)
    launch = driver.launch()
    assert re.search(f"scanI.*TupleI\\d*{mangled}Li1E", launch["kernel"])
    assert shape_of(launch) == ([2, 3, 1], [32, 1, 1])
    assert launch["arguments"][:3] == list(map(address_of, (gates, tokens, out)))


# From 4096 on it gives wrong results in half precision, and from 8192 in float32, under nvcc too.
@pytest.mark.parametrize("length", [32, 256, 1024])
@pytest.mark.parametrize(
    ("dtype", "tolerance"), [(torch.float32, 1e-5), (torch.float16, 5e-3), (torch.bfloat16, 4e-2)]
)
def test_scan(gpu, warp, length, dtype, tolerance):
    reference = importlib.import_module("accelerated_scan.ref").scan
    inputs = [torch.rand(2, 3, length).to(dtype), torch.randn(2, 3, length).to(dtype)]
    assert_same_with_gradients(warp.scan, reference, inputs, tolerance)
