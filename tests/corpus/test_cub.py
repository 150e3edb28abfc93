"""CUB's device-wide algorithms, from the CCCL beside NVRTC."""

import pytest
import torch
from recording import ROOT, address_of

from cubinet.cpp_extension import load


@pytest.fixture(scope="module")
def module():
    return load("device_wide", ROOT / "tests/sources/extensions/device_wide.cu")


def test_a_scan_and_a_short_sort_launch_cubs_kernels(driver, module):
    keys, values = torch.zeros(100), torch.zeros(100, dtype=torch.int32)
    sums = module.scan(values)
    start, scan = driver.take("launch")
    assert "DeviceScanInitKernel" in start["kernel"] and "DeviceScanKernel" in scan["kernel"]
    assert scan["grid"] == [1, 1, 1]
    assert [bytes.fromhex(each) for each in scan["arguments"][:2]] == list(
        map(address_of, (values, sums))
    )
    in_order, moved = module.sort(keys, values)
    launch = driver.launch()
    assert "DeviceRadixSortSingleTileKernel" in launch["kernel"]
    assert launch["arguments"][:4] == list(map(address_of, (keys, in_order, values, moved)))


@pytest.mark.parametrize("length", [1, 1000, 3_000_001])
def test_scan_and_sort(gpu, module, length):
    keys, values = torch.randn(length), torch.randint(-9, 10, [length], dtype=torch.int32)
    assert module.scan(values).equal(values.cumsum(0, dtype=torch.int32))
    expected, order = keys.sort(stable=True)
    torch.testing.assert_close(module.sort(keys, values), (expected, values[order]), rtol=0, atol=0)
