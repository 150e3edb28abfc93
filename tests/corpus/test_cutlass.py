import struct

import pytest
import torch
from comparing import assert_all_near
from recording import ROOT, address_of, shape_of

from cubinet.cpp_extension import load

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def module(unpack):
    headers = unpack("nvidia_cutlass") / "cutlass_library/source/include"
    return load("gemm", ROOT / "tests/sources/extensions/gemm.cu", extra_include_paths=[headers])


def test_a_gemm_is_one_launch_with_a_block_for_each_tile(driver, module):
    a, b = torch.zeros(300, 264), torch.zeros(136, 264)
    product = module.float32(a, b)
    launch = driver.launch()
    assert shape_of(launch) == ([3, 2, 1], [256, 1, 1])  # tiles of 128 by 128
    (parameters,) = launch["arguments"]
    assert struct.unpack_from("3i", parameters) == (300, 136, 264)
    assert all(address_of(each) in parameters for each in (a, b, product))


@pytest.mark.parametrize("dtype", ["float32", "float16"])
def test_gemm(gpu, module, dtype):
    a, b = (torch.randn(rows, 264, dtype=getattr(torch, dtype)) for rows in (300, 136))
    assert_all_near([getattr(module, dtype)(a, b)], [a.double() @ b.double().T], 1e-5)
