"""An extension on GPUs of two kinds, under torch's current device, and on green contexts."""

import numpy as np
import pytest
import torch
from extensions import inline
from recording import nvrtc_12, stream_of

import cubinet

SCAN = """#include <cub/device/device_scan.cuh>
void f(int gpu) {
  cudaSetDevice(gpu);
  size_t bytes = 1 << 20;
  cub::DeviceScan::InclusiveSum((void*)0x1000, bytes, (int*)0x2000, (int*)0x3000, 100);
}"""


@pytest.mark.parametrize(
    "flags", [[], pytest.param(["-DTHRUST_CUB_WRAPPED_NAMESPACE=mine"], marks=pytest.mark.slow)]
)
def test_cub_refuses_a_gpu_that_its_host_code_was_not_compiled_for(driver, flags):
    source = SCAN.replace("cub::", "mine::cub::") if flags else SCAN
    scan = inline("void f(int);", source, extra_cuda_cflags=flags).f
    scan(1)
    assert [each["device"] for each in driver.take("launch")] == [1, 1]
    with pytest.raises(cubinet.LaunchError, match=r"(?s)compiled for sm_90.*-arch=compute_80"):
        scan(2)


@pytest.mark.slow
def test_cub_launches_on_both_kinds_with_the_flag_that_its_error_names(driver):
    scan = inline("void f(int);", SCAN, extra_cuda_cflags=["-arch=compute_80"]).f
    scan(0), scan(2)
    assert [each["device"] for each in driver.take("launch")] == [0, 0, 2, 2]


@pytest.mark.parametrize(
    "use",
    ["k<<<1, 1>>>(); cudaGetLastError();", "cudaFuncAttributes a; cudaFuncGetAttributes(&a, k);"],
)
def test_a_gpu_with_no_code_raises_whatever_host_code_does_with_the_status(monkeypatch, use):
    monkeypatch.setenv("CUBINET_ARCH", "sm_90")
    source = f"__global__ void k() {{}} void f() {{ cudaSetDevice(2); {use} }}"
    with pytest.raises(cubinet.LaunchError, match="compiled for another GPU"):
        inline("void f();", source).f()


@pytest.fixture
def torch_gpu(driver, monkeypatch):
    """As c10's CUDAFunctions.cpp, in a program that has used only GPU 1. It notes a GPU with no context."""
    noted = [0]

    def current():
        return noted[0] if noted else driver.current

    def exchange(gpu, has_context=lambda _: True):
        before, noted[:] = current(), [] if has_context(gpu) else [gpu]
        driver.current = driver.current if noted else gpu
        return before

    driver.current = 1
    monkeypatch.setattr(torch.cuda, "is_initialized", lambda: True)
    monkeypatch.setattr(torch.cuda, "current_device", current)
    monkeypatch.setattr(torch.cuda, "_exchange_device", exchange)
    monkeypatch.setattr(torch.cuda, "_maybe_exchange_device", lambda gpu: exchange(gpu, bool))
    monkeypatch.setattr(torch._C, "_cuda_getCurrentRawStream", stream_of)
    monkeypatch.setattr(torch.cuda, "current_blas_handle", lambda: 100 + current())
    return current


def test_a_guard_sets_torchs_gpu_and_puts_both_back(driver, torch_gpu):
    source = """#include <c10/cuda/CUDAGuard.h>
    #include <ATen/cuda/CUDAContext.h>
    __global__ void k() {}
    std::vector<int64_t> f(int gpu, bool fails) {
      const int64_t before = c10::cuda::current_device();
      const c10::cuda::CUDAGuard guard(gpu);
      k<<<1, 1>>>();
      TORCH_CHECK(!fails);
      return {before, c10::cuda::current_device(), (int64_t)at::cuda::getCurrentCUDABlasHandle()};
    }"""
    f = inline("std::vector<int64_t> f(int, bool);", source).f
    for gpu in (1, 0):
        assert f(gpu, False) == [0, gpu, 100 + gpu]
        assert driver.launch()["stream"] == stream_of(gpu)
        assert (torch_gpu(), driver.current) == (0, 1)
    with pytest.raises(RuntimeError):
        f(1, True)
    assert (torch_gpu(), driver.current) == (0, 1)


def test_a_stream_of_a_green_context_launches_there(driver):
    kernel = cubinet.load_kernel("__global__ void k() {}")
    kernel(grid=1, block=1, stream=stream_of(1, 0x400))
    launch = driver.launch()
    assert (launch["device"], launch["context_kind"]) == (1, 1)


def test_too_many_threads_for_the_registers_is_out_of_resources():
    source = """__global__ void greedy() {}
    std::string f() { greedy<<<1, 1024>>>(); return cudaGetErrorName(cudaGetLastError()); }"""
    assert inline("std::string f();", source).f() == "cudaErrorLaunchOutOfResources"


@pytest.mark.linux
def test_host_code_from_another_nvrtc_calls_torchs_libraries(monkeypatch):
    monkeypatch.setenv("CUBINET_NVRTC", nvrtc_12())
    source = """#include <cuda_runtime.h>
    int f() { int version = 0; cudaRuntimeGetVersion(&version); return version / 1000; }
    void g(int64_t at) { cudaMemPrefetchAsync((void*)at, 1, 0, 0); }"""
    module = inline(source, functions=["f", "g"])
    assert module.f() == int(torch.version.cuda.partition(".")[0]) == 13
    with pytest.raises(cubinet.ToolchainError, match="whose parameters differ"):
        module.g(np.zeros(1).ctypes.data)
