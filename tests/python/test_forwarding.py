"""Host code's calls of NVIDIA's libraries. Those that need a GPU are in tests/gpu."""

import struct

import numpy as np
import pytest
import torch
from extensions import inline, load_sample
from recording import stream_of

import cubinet

pytestmark = pytest.mark.linux


@pytest.fixture(scope="module")
def module(tmp_path_factory):
    return load_sample("libraries", tmp_path_factory.mktemp("cache"))


def test_reals_are_passed_by_value(module):
    floats, doubles = map(np.array, module.normal(10, 3))
    assert (floats.mean(), floats.std()) == pytest.approx((10, 0.5), abs=0.05)
    assert (doubles.mean(), doubles.std()) == pytest.approx((-1, 3), abs=0.3)


def test_many_parameters_keep_their_order(module):
    like = torch.empty(2, 3, 4, 5, memory_format=torch.channels_last)
    assert module.strides_from_cudnn() == [*like.shape, *like.stride()]


def test_the_runtime_is_the_one_that_torch_brings(module):
    major, minor = map(int, torch.version.cuda.split("."))
    assert module.runtime_version() == 1000 * major + 10 * minor


def test_stream_0_is_the_current_one_for_the_driver_too(module, driver, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_initialized", lambda: True)
    monkeypatch.setattr(torch.cuda, "current_device", lambda: 0)
    monkeypatch.setattr(torch._C, "_cuda_getCurrentRawStream", lambda _: stream_of(0))
    memory = np.zeros(4, "uint8")
    assert module.clear_with_the_driver(memory.ctypes.data) == 0
    assert memory.tolist() == [7, 7, 7, 0]
    assert [each["stream"] for each in driver.take("fill")] == [stream_of(0)]


def test_an_entry_point_of_the_driver_can_be_called(module):
    assert module.version_through_an_entry_point() == 13000


def test_a_launch_passes_its_attributes_and_converts_its_arguments(module, driver):
    module.launch_in_clusters(0x7000)
    launch = driver.launch()
    assert (launch["grid"], launch["cluster"], launch["overlap"]) == ([4, 1, 1], [2, 1, 1], 1)
    assert launch["arguments"] == [struct.pack("Q", 0x7000), struct.pack("d", 3)]


@pytest.mark.parametrize("name", ["cudaGraphAddMemcpyNodeToSymbol", "cudaGetKernel"])
def test_what_would_hand_libcudart_a_kernel_is_refused(name):
    with pytest.raises(cubinet.UnsupportedError, match=f"(?s){name}.*capture a stream"):
        inline(
            f"#include <cuda_runtime.h>\nbool f() {{ auto* volatile used = &{name}; return used; }}"
        )


def test_a_graphs_kernel_node_has_the_drivers_handle_and_gives_back_the_kernel():
    text = """__global__ void other() {}
    __global__ void k() {}
    std::vector<int> f() {
      cudaKernelNodeParams kept{}, read{}, given{(void*)k, dim3(3), dim3(5)};
      const auto node = (cudaGraphNode_t)&kept;
      cudaFunction_t handle;
      cudaGetFuncBySymbol(&handle, (void*)k);
      const int statuses = cudaGraphExecKernelNodeSetParams(nullptr, node, &given) +
                           cudaGraphKernelNodeGetParams(node, &read);
      given.func = &kept;
      const bool is_refused = cudaGraphExecKernelNodeSetParams(nullptr, node, &given);
      cudaGetLastError();
      return {statuses, kept.func == handle, read.func == (void*)k, int(read.blockDim.x), is_refused};
    }"""
    assert inline("std::vector<int> f();", text).f() == [0, 1, 1, 5, 1]
