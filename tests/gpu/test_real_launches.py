"""Launches on a real GPU: streams, threads, graphs, other frameworks and limits."""

import ctypes
import os
import subprocess
import sys
import uuid

import numpy as np
import pytest
import torch
from recording import ROOT, run_python

import cubinet

ADD = """
__global__ void add(const float* x, float* y, float c) { y[threadIdx.x] = x[threadIdx.x] + c; }
"""


def fresh_add():
    """One that is not yet loaded on the GPU."""
    return cubinet.load_kernel(ADD.replace("add", f"add_{uuid.uuid4().hex}"))


def needs_hopper():
    if torch.cuda.get_device_capability() != (9, 0):
        pytest.skip("needs a Hopper GPU")


def test_a_launch_is_ordered_on_torchs_current_stream():
    add, side = cubinet.load_kernel(ADD), torch.cuda.Stream()
    x, y, z = torch.zeros(3, 32, device="cuda")
    add(x, y, 0, grid=1, block=32)
    torch.cuda.synchronize()
    with torch.cuda.stream(side):
        torch.cuda._sleep(200_000_000)
        x.fill_(2)
        add(x, y, 1, grid=1, block=32)
        add(cubinet.Pointer(x.data_ptr()), cubinet.Pointer(z.data_ptr()), 2, grid=1, block=32)
    side.synchronize()
    assert (y.tolist(), z.tolist()) == ([3] * 32, [4] * 32)


def test_a_load_and_launch_can_be_a_threads_first_cuda_call(tmp_path):
    program = f"""
    import cubinet, torch
    from concurrent.futures import ThreadPoolExecutor
    x = torch.ones(32, device="cuda")
    work = lambda: cubinet.load_kernel({ADD!r})(x, x, 1, grid=1, block=32)
    ThreadPoolExecutor(1).submit(work).result()
    print(x.sum().item(), *cubinet.stats())
    """
    variables = {
        "CUDA_VISIBLE_DEVICES": os.environ.get("CUDA_VISIBLE_DEVICES", "0"),
        "CUBINET_CACHE_DIR": str(tmp_path),
    }
    assert [run_python(program, **variables) for _ in range(2)] == ["64.0 1 0", "64.0 0 1"]


def test_a_first_load_and_launch_can_be_captured_in_a_graph():
    x, graph = torch.zeros(32, device="cuda"), torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        fresh_add()(x, x, 1, grid=1, block=32)
    assert x.sum() == 0
    for _ in range(3):
        graph.replay()
    assert x.tolist() == [3] * 32


def test_cupy_arrays_launch_on_cupys_current_stream():
    cupy = pytest.importorskip("cupy")
    add, x = fresh_add(), cupy.arange(32, dtype="f4")
    add(x, x, 1, grid=1, block=32)
    cupy.cuda.Device().synchronize()
    with cupy.cuda.Stream(non_blocking=True) as side:
        side.begin_capture()
        add(x, x, 10, grid=1, block=32)
        graph = side.end_capture()
        graph.launch()
        graph.launch()
        side.synchronize()
    assert x.tolist() == list(range(21, 53))

    y = torch.zeros(32, device="cuda")
    with pytest.raises(cubinet.ArgumentError, match="stream="):
        add(x, y, 0, grid=1, block=32)
    add(x, y, 0, grid=1, block=32, stream=torch.cuda.current_stream())
    assert y.tolist() == x.tolist()
    for wrong in (x.astype("f8"), x[::2]):
        with pytest.raises(cubinet.ArgumentError):
            add(wrong, x, 0, grid=1, block=1)


def test_pinned_memory_is_reachable_and_pageable_is_refused():
    add, y = cubinet.load_kernel(ADD), torch.zeros(32, device="cuda")
    add(torch.ones(32).pin_memory(), y, 1, grid=1, block=32)
    assert y.tolist() == [2] * 32
    with pytest.raises(cubinet.ArgumentError, match="pageable"):
        add(torch.ones(32), y, 1, grid=1, block=32)


def test_static_and_dynamic_shared_memory_reach_the_limit():
    kernel = cubinet.load_kernel("""
    __global__ void k(int* out, int n) {
      __shared__ volatile int fixed[1024];
      extern __shared__ volatile int sized[];
      for (int i = 0; i < 1024; ++i) fixed[i] = 1;
      for (int i = 0; i < n; ++i) sized[i] = 2;
      for (int i = 0; i < n; ++i) *out += sized[i] + (i < 1024 ? fixed[i] : 0);
    }""")
    limit = torch.cuda.get_device_properties(0).shared_memory_per_block_optin
    room, out = limit - kernel.static_shared_mem, torch.zeros(1, dtype=torch.int32, device="cuda")
    kernel(out, room // 4, grid=1, block=1, shared_mem=room)
    assert (kernel.static_shared_mem, out.item()) == (4096, room // 2 + 1024)
    with pytest.raises(cubinet.LaunchError, match=f"limit is {limit}"):
        kernel(out, 0, grid=1, block=1, shared_mem=room + 1)


@pytest.mark.parametrize("live", [8, 70, 100, 150, 200])
def test_max_threads_per_block_is_exactly_what_the_driver_allows(live):
    source = """
    __global__ void k(volatile float* x) {
      float held[LIVE];
      _Pragma("unroll") for (int i = 0; i < LIVE; ++i) held[i] = x[i];
      _Pragma("unroll") for (int i = 0; i < LIVE; ++i) x[i] = held[LIVE - 1 - i];
    }"""
    kernel, x = (
        cubinet.load_kernel(source, defines={"LIVE": live}),
        torch.zeros(live, device="cuda"),
    )
    kernel(x, grid=1, block=kernel.max_threads_per_block)
    with pytest.raises(cubinet.LaunchError, match=str(kernel.max_threads_per_block)):
        kernel(x, grid=1, block=kernel.max_threads_per_block + 1)


def test_structs_halves_and_variables_arrive():
    class Pair(ctypes.Structure):
        _fields_ = (("small", ctypes.c_int8), ("large", ctypes.c_double))

    module = cubinet.load_module("""
    #include <cuda_fp16.h>
    struct Pair { signed char small; double large; };
    __constant__ float weights[2];
    namespace { __device__ double total; }
    static __global__ void k(bool flag, Pair pair, __half h) {
      total = flag + pair.small + pair.large + float(h) * weights[1];
    }""")
    module.weights.write(np.array([0, 100], "f4"))
    module.k(True, Pair(-3, 0.25), 1.5, grid=1, block=1)
    assert np.frombuffer(module.total.read()).item() == 148.25


def test_clusters_and_wgmma_run_on_hopper():
    needs_hopper()
    kernel = cubinet.load_kernel("""
    __global__ void k(int* out) {
      asm volatile("wgmma.fence.sync.aligned;");
      asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(out[blockIdx.x]));
    }""")
    out = torch.zeros(8, dtype=torch.int32, device="cuda")
    kernel(out, grid=8, block=128, cluster=4)
    assert out.tolist() == [0, 1, 2, 3] * 2


def test_cudas_device_libraries_give_right_results():
    module = cubinet.load_module(ROOT / "tests/sources/libraries.cu")
    a, b = torch.randn(2, 16, 16, device="cuda").half()
    c = torch.empty(16, 16, device="cuda")
    module.tile_product(a, b, c, grid=1, block=32)
    torch.testing.assert_close(c, (a.double() @ b.double()).float())

    numbers = torch.randint(1 << 40, (129,), device="cuda")
    module.block_sum(numbers, numbers[128:], grid=1, block=128)
    assert numbers[128] == numbers[:128].sum()

    counts = torch.zeros(9, dtype=torch.int32, device="cuda")
    module.grid_sum(counts, counts[1:], grid=8, block=64, cooperative=True)
    assert counts.tolist() == [512] * 9

    x = torch.randn(4096, device="cuda") * 9
    half, bfloat, byte = (
        torch.empty_like(x, dtype=kind)
        for kind in (torch.half, torch.bfloat16, torch.float8_e4m3fn)
    )
    module.small_floats(x, half, bfloat, byte, grid=16, block=256)
    for result in (half, bfloat):
        assert torch.equal(result, x.to(result.dtype) * x.to(result.dtype) + 1)
    assert torch.equal(byte.float(), x.to(byte.dtype).float())


def test_the_doctor_is_content():
    result = subprocess.run(
        [sys.executable, "-m", "cubinet", "doctor"], capture_output=True, text=True, check=False
    )
    assert (result.returncode, "it gave the right result" in result.stdout) == (0, True), (
        result.stdout
    )
