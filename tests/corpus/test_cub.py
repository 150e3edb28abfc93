"""CUB's algorithms, from the CCCL beside NVRTC."""

import pytest
import torch
from recording import ROOT, address_of

import cubinet
from cubinet.cpp_extension import load


@pytest.fixture(scope="module")
def module():
    return load("device_wide", ROOT / "tests/sources/extensions/device_wide.cu")


@pytest.fixture(scope="module")
def functors():
    return cubinet.load_kernel("""#include <cub/block/block_reduce.cuh>
    __global__ void reduce(const float* x, float* out) {
      using Reduce = cub::BlockReduce<float, 64>;
      __shared__ Reduce::TempStorage scratch[3];
      const float sum = Reduce(scratch[0]).Reduce(x[threadIdx.x], cub::Sum());
      const float most = Reduce(scratch[1]).Reduce(x[threadIdx.x], cub::Max());
      const float least = Reduce(scratch[2]).Reduce(x[threadIdx.x], cub::Min());
      if (threadIdx.x == 0) out[0] = sum, out[1] = most, out[2] = least;
    }""")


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


def test_a_failure_is_reported_as_the_host_does(module, capfd):
    assert module.report() == 1
    printed = capfd.readouterr().err
    assert printed.startswith("CUDA error 1 [") and "invalid argument" in printed


def test_the_functors_that_cccl_3_removed_still_reduce(gpu, functors):
    x, out = torch.randn(64), torch.empty(3)
    functors(x, out, grid=1, block=64)
    torch.testing.assert_close(out, torch.stack([x.sum(), x.max(), x.min()]))


def test_those_functors_compile_to_a_warps_reduction(functors):
    assert "shfl.sync.down" in functors.ptx


@pytest.mark.parametrize("length", [1, 1000, 3_000_001])
def test_scan_and_sort(gpu, module, length):
    keys, values = torch.randn(length), torch.randint(-9, 10, [length], dtype=torch.int32)
    assert module.scan(values).equal(values.cumsum(0, dtype=torch.int32))
    expected, order = keys.sort(stable=True)
    torch.testing.assert_close(module.sort(keys, values), (expected, values[order]), rtol=0, atol=0)
