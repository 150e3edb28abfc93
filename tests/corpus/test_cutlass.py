import struct

import pytest
import torch
from comparing import assert_all_near
from recording import ROOT, address_of, shape_of

from cubinet.cpp_extension import load

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def headers(unpack):
    return [unpack("nvidia_cutlass") / "cutlass_library/source/include"]


@pytest.fixture(scope="module")
def module(headers):
    return load("gemm", ROOT / "tests/sources/extensions/gemm.cu", extra_include_paths=headers)


# A kernel with no name, beside a variable, sends all of a file's kernels to Clang's back end.
BY_CLANG = """#include "%s"
__device__ int count;
template <class Task> __global__ void run(Task task) { task(); }
void count_one() { run<<<1, 1>>>([] __device__ { ++count; }); }
"""
HOPPER = ROOT / "tests/sources/extensions/gemm_sm90.cu"


def load_for_hopper(headers, *flags, source=HOPPER):
    return load(source.stem, source, extra_include_paths=headers, extra_cuda_cflags=list(flags))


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


def test_nvrtc_takes_a_hopper_gemm_at_its_first_run(driver, headers, monkeypatch, capfd):
    monkeypatch.setenv("CUBINET_LOG", "1")
    load_for_hopper(headers)
    assert "cubin for sm_90: run 1 succeeded" in (log := capfd.readouterr().err)
    assert "Clang tries" not in log


def test_a_hopper_gemm_gets_its_tensor_maps(driver, headers):
    # It would otherwise ask libcudart for the driver's function, and that needs a real driver.
    hopper = load_for_hopper(headers, "-DCUTLASS_ENABLE_DIRECT_CUDA_DRIVER_CALL")
    a, b = (torch.zeros(rows, 264).half() for rows in (300, 136))
    product = hopper.multiply(a, b)
    launch = driver.launch()
    assert launch["block"] == [384, 1, 1]  # one group of warps loads, and two multiply
    (parameters,) = launch["arguments"]
    assert struct.pack("3i", 300, 136, 264) in parameters
    assert all(address_of(each) in parameters for each in (a, b, product))


@pytest.mark.parametrize("by_clang", [False, True])
def test_hopper_gemm(gpu, headers, tmp_path, by_clang):
    if torch.cuda.get_device_capability() != (9, 0):
        pytest.skip("needs sm_90")
    a, b = (torch.randn(rows, 264).half() for rows in (300, 136))
    (mixed := tmp_path / "by_clang.cu").write_text(BY_CLANG % HOPPER)
    product = load_for_hopper(headers, source=mixed if by_clang else HOPPER).multiply(a, b)
    assert_all_near([product], [a.double() @ b.double().T], 1e-5)
