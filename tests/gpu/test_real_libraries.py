"""Graphs, textures, generators, Thrust and `gpu_kernel`, on a real GPU."""

import ctypes

import pytest
import torch
from extensions import inline, load_sample
from thrust_reference import LENGTHS, expected, inputs


@pytest.fixture(scope="module")
def module(tmp_path_factory):
    return load_sample("libraries", tmp_path_factory.mktemp("cache"))


def test_a_graph_of_our_kernel_replays(module):
    total = torch.zeros(1, dtype=torch.int32, device="cuda")
    module.replay_twice(total)
    assert total.item() == 10


def test_a_launch_in_clusters_runs(module):
    if torch.cuda.get_device_capability() < (9, 0):
        pytest.skip("clusters need sm_90")
    total = torch.zeros(1, dtype=torch.int32, device="cuda")
    module.launch_in_clusters(total.data_ptr())
    assert total.item() == 4 * 32 * 3


def test_a_texture_reads_an_array_that_was_filled_from_a_side_stream(module):
    with torch.cuda.stream(torch.cuda.Stream()):
        cube = torch.arange(8.0, device="cuda").view(2, 2, 2)
        assert module.through_a_texture(cube).item() == cube[1, 0, 1].item()


def test_philox_advances_at_each_call_and_at_each_replay(module):
    out = torch.zeros(2, dtype=torch.int64, device="cuda")
    module.seed_and_offset(out)
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
        module.seed_and_offset(out)
    torch.manual_seed(7)
    seen = []
    for step in (lambda: module.seed_and_offset(out), graph.replay) * 2:
        step()
        seen.append(out.tolist())
    assert seen == [[7, 0], [7, 8], [7, 16], [7, 24]]


def test_an_elementwise_kernel_broadcasts_and_follows_strides(module):
    a, b = torch.randn(300, 5, device="cuda").t(), torch.randn(300, device="cuda")
    torch.testing.assert_close(module.scale_and_add(a, b, 2), a * 2 + b)


def test_thrust_agrees_with_numpy(tmp_path):
    thrust = load_sample("thrust", tmp_path)
    for length in (*LENGTHS, 300_000):
        assert thrust.on_gpu(*inputs(length)) == expected(*inputs(length))
    rows = torch.randint(99, (8, 20), device="cuda")
    ordered = rows.sort().values
    ordered[:, 0] = rows.sum(1)
    thrust.sort_rows(rows)
    assert torch.equal(rows, ordered)


def test_a_devices_properties_are_libcudarts():
    source = """#include <cuda_runtime.h>
    py::bytes f() {
      cudaDeviceProp all;
      cudaGetDeviceProperties(&all, 0);
      return {(const char*)&all, offsetof(cudaDeviceProp, unifiedFunctionPointers) + 32};
    }"""
    ours = inline(source).f()
    major = torch.version.cuda.partition(".")[0]
    real = ctypes.create_string_buffer(2048)
    name = "cudaGetDeviceProperties" + "_v2" * (major == "12")
    assert ctypes.CDLL(f"libcudart.so.{major}")[name](real, 0) == 0
    assert list(ours) == list(real.raw[: len(ours)])


def test_a_stream_calls_host_code_back():
    source = """#include <cuda_runtime.h>
    int f() {
      int seen = 0;
      cudaLaunchHostFunc(0, [](void* place) { *(int*)place = 7; }, &seen);
      cudaDeviceSynchronize();
      return seen;
    }"""
    assert inline(source).f() == 7
