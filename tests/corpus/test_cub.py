"""CUB's device-wide algorithms, from the CCCL beside NVRTC."""

import pytest
import torch
from recording import ROOT

from cubinet.cpp_extension import load


@pytest.fixture(scope="module")
def module():
    return load("device_wide", ROOT / "tests/sources/extensions/device_wide.cu")


def test_it_compiles(module):
    assert callable(module.sort)


@pytest.mark.parametrize("length", [1, 1000, 3_000_001])
def test_scan_and_sort(gpu, module, length):
    keys, values = torch.randn(length), torch.randint(-9, 10, [length], dtype=torch.int32)
    assert module.scan(values).equal(values.cumsum(0, dtype=torch.int32))
    expected, order = keys.sort(stable=True)
    torch.testing.assert_close(module.sort(keys, values), (expected, values[order]), rtol=0, atol=0)
