import pytest
import torch
from comparing import assert_all_near
from recording import ROOT

from cubinet.cpp_extension import load

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def module(unpack):
    headers = unpack("nvidia_cutlass") / "cutlass_library/source/include"
    return load("gemm", ROOT / "tests/sources/extensions/gemm.cu", extra_include_paths=[headers])


def test_it_compiles(module):
    assert callable(module.float16)


@pytest.mark.parametrize("dtype", ["float32", "float16"])
def test_gemm(gpu, module, dtype):
    a, b = (torch.randn(rows, 264, dtype=getattr(torch, dtype)) for rows in (300, 136))
    assert_all_near([getattr(module, dtype)(a, b)], [a.double() @ b.double().T], 1e-5)
