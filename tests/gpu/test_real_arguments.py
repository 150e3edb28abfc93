"""Views, structs, lists, tensor maps and other frameworks' arrays, on a GPU."""

import numpy
import pytest
import torch

import cubinet

COPY = """
#include <cubinet/view.h>
template <class T> __global__ void copy(cubinet::View<const T, 2> x, cubinet::View<T, 2> y) {
  y(blockIdx.x, threadIdx.x) = x(blockIdx.x, threadIdx.x);
}"""
TILES = """
#include <cuda.h>
__global__ void tile(const __grid_constant__ CUtensorMap map, int row, int column, short* out) {
  __shared__ alignas(1024) short tile[16 * 64];
  __shared__ unsigned long long barrier;
  const unsigned to = __cvta_generic_to_shared(tile), done = __cvta_generic_to_shared(&barrier);
  if (threadIdx.x == 0) {
    asm volatile("mbarrier.init.shared.b64 [%0], 1; fence.proxy.async;" ::"r"(done) : "memory");
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], 2048;" ::"r"(done) : "memory");
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                 " [%0], [%1, {%2, %3}], [%4];" ::"r"(to), "l"(&map), "r"(column), "r"(row), "r"(done) : "memory");
  }
  __syncthreads();
  asm volatile("{ .reg .pred p; wait: mbarrier.try_wait.parity.shared.b64 p, [%0], 0; @!p bra wait; }" ::"r"(done) : "memory");
  out[threadIdx.x] = tile[threadIdx.x];
}"""


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16, torch.int64])
def test_a_view_follows_strides(dtype):
    x, y = (
        (torch.randn(40, 30, device="cuda") * 9).to(dtype),
        torch.zeros(30, 60, dtype=dtype).cuda(),
    )
    cubinet.load_kernel(COPY)(x[::2].T, y[:, 1::3], grid=30, block=20)
    assert torch.equal(y[:, 1::3], x[::2].T) and not y[:, ::3].any()


def test_a_struct_holds_a_list_in_graphs_and_on_any_stream():
    kernel = cubinet.load_kernel("""
        struct Sum { const float* const* terms; int count; float2 line; };
        __global__ void k(Sum sum, float* out) {
          float total = sum.line.y;
          for (int i = 0; i < sum.count; ++i) total += sum.terms[i][threadIdx.x] * sum.line.x;
          out[threadIdx.x] = total;
        }""")
    terms, outs = torch.rand(900, 8, device="cuda"), torch.zeros(200, 8, device="cuda")
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
        kernel((list(terms[:5]), 5, (2, 1)), outs[0], grid=1, block=8)
    side = torch.cuda.Stream()
    with torch.cuda.stream(side):
        torch.cuda._sleep(10**8)  # so that the launches queue up
        for row in range(1, 200):
            kernel((list(terms[row : row * 4]), row * 3, (1, 0)), outs[row], grid=1, block=8)
    graph.replay()
    torch.cuda.synchronize()
    expected = [terms[:5].sum(0) * 2 + 1, *(terms[row : row * 4].sum(0) for row in range(1, 200))]
    torch.testing.assert_close(outs, torch.stack(expected), rtol=1e-5, atol=0)


@pytest.mark.parametrize("swizzle", [None, 128])
def test_a_tensor_map_copies_a_tile_and_pads_it(swizzle):
    if torch.cuda.get_device_capability() < (9, 0):
        pytest.skip("needs sm_90")
    x = torch.randint(1, 9999, [50, 256], dtype=torch.int16, device="cuda")[:, :200]
    out = torch.zeros(16, 8, 8, dtype=torch.int16, device="cuda")
    cubinet.load_kernel(TILES)(
        cubinet.tensor_map(x, (16, 64), swizzle=swizzle), 40, 160, out, grid=1, block=1024
    )
    expected = torch.nn.functional.pad(x[40:, 160:], [0, 24, 0, 6]).view(16, 8, 8)
    rows, chunks = torch.arange(16)[:, None], torch.arange(8)
    assert torch.equal(out, expected[rows, chunks ^ rows % 8] if swizzle else expected)


def test_cuda_bindings_own_tensor_map_is_taken():
    driver = pytest.importorskip("cuda.bindings.driver")
    if torch.cuda.get_device_capability() < (9, 0):
        pytest.skip("needs sm_90")
    x = torch.randint(9999, [16, 64], dtype=torch.int16, device="cuda")
    wide, narrow, out = driver.cuuint64_t, driver.cuuint32_t, torch.zeros_like(x)
    _, made = driver.cuTensorMapEncodeTiled(
        *(driver.CUtensorMapDataType(1), 2, x.data_ptr(), [wide(64), wide(16)], [wide(128)]),
        *([narrow(64), narrow(16)], [narrow(1)] * 2, driver.CUtensorMapInterleave(0)),
        *(
            driver.CUtensorMapSwizzle(0),
            driver.CUtensorMapL2promotion(0),
            driver.CUtensorMapFloatOOBfill(0),
        ),
    )
    cubinet.load_kernel(TILES)(made, 0, 0, out, grid=1, block=1024)
    assert torch.equal(out, x)


def test_cupys_arrays_keep_their_checks_and_their_stream():
    cupy = pytest.importorskip("cupy")
    kernel = cubinet.load_kernel("__global__ void k(float* x) { x[threadIdx.x] += 1; }")
    x, y = cupy.zeros((4, 4), "float32"), cupy.zeros((4, 4), "float32")
    cupy.cuda.Device().synchronize()
    with cupy.cuda.Stream(non_blocking=True) as stream:
        stream.begin_capture()
        kernel(x[2:], grid=1, block=8)
        graph = stream.end_capture()
        assert not x.any()
        graph.launch(stream)
        cubinet.load_kernel(COPY)(x.T, y, grid=4, block=4)
        assert y.tolist() == [[0, 0, 1, 1]] * 4
    for given, message in ((x.T, "not contiguous"), (x.astype("int32"), "has dtype int32")):
        with pytest.raises(cubinet.ArgumentError, match=message):
            kernel(given, grid=1, block=1)


def test_jaxs_bfloat16_is_read_and_never_written(monkeypatch):
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    numpy = pytest.importorskip("jax.numpy")
    kernel = cubinet.load_kernel(COPY, template_args=[numpy.bfloat16])
    x, y = numpy.arange(6, dtype=numpy.bfloat16).reshape(2, 3), torch.zeros(2, 3).bfloat16().cuda()
    kernel(x, y, grid=2, block=3, stream=0)
    assert y.tolist() == x.tolist()
    with pytest.raises(cubinet.ArgumentError, match="is read-only"):
        kernel(x, x, grid=2, block=3)


def test_ptx_a_cubin_and_linked_sources_run(tmp_path):
    twice = "__device__ float twice(float x) { return 2 * x; }"
    source = 'extern "C" __global__ void k(float* x, float by) { *x = twice(*x) + by; }'
    binary = cubinet.compile_kernel(twice + source, options=["-lineinfo"])
    (tmp_path / "k.ptx").write_text(binary.ptx), (tmp_path / "k.cubin").write_bytes(binary.cubin)
    x = torch.ones(1, device="cuda")
    for each in (
        tmp_path / "k.ptx",
        tmp_path / "k.cubin",
        [twice, "__device__ float twice(float);" + source],
    ):
        (kernel := cubinet.load_kernel(each))(x, numpy.float32(1), grid=1, block=1)
    assert x.item() == 15
    threads = torch.cuda.get_device_properties(0).max_threads_per_multi_processor
    assert (kernel.occupancy(256), kernel.occupancy(32, 60_000) < 4) == (threads // 256, True)


def test_tuning_finds_the_quick_configuration_and_leaves_no_trace():
    tuned = cubinet.autotune(
        """__device__ char ballast[64 << 20];
        __global__ void k(float* x) {
          for (const auto start = clock64(); clock64() - start < WAIT;) {}
          x[threadIdx.x] += 1 + ballast[threadIdx.x]++;
        }""",
        configs={"WAIT": [60_000, 20_000, 26_000, 900_000]},
        key=len,
        grid=1,
        block=lambda _, x: len(x),
    )
    x = torch.ones(32, device="cuda")
    tuned(x)
    assert x.tolist() == [2] * 32 and tuned.config_for(x) == {"WAIT": 20_000}
