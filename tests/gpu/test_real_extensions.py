"""An extension's host code on a real GPU."""

import pytest
import torch
from extensions import inline, load_sample

import cubinet


@pytest.fixture(scope="module", params=[[], ["-rdc=true"]], ids=["whole", "linked"])
def module(tmp_path_factory, request):
    return load_sample("runtime", tmp_path_factory.mktemp("cache"), extra_cuda_cflags=request.param)


def test_stream_zero_can_be_captured_in_a_graph(module):
    x, graph = torch.zeros(8, device="cuda"), torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        module.shift(x)
    graph.replay()
    graph.replay()
    assert x.tolist() == [2] * 8


def test_an_operator_runs_on_autograds_thread(module):
    x, count = torch.ones(1, device="cuda", requires_grad=True), torch.zeros(1, device="cuda")
    y = x * 2
    y.register_hook(lambda _: torch.ops.cubinet_test.shift(count))
    y.sum().backward()
    assert count.item() == 1


@pytest.mark.parametrize("own_handle", [False, True])
def test_cublas_follows_a_side_stream(module, own_handle):
    a, b = torch.zeros(5, 7, device="cuda"), torch.randn(7, 3, device="cuda")
    module.product(a, b, own_handle)
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(400_000_000)
        a.normal_()
        torch.testing.assert_close(module.product(a, b, own_handle), a @ b)


def test_memory_symbols_and_events(module):
    host, milliseconds, copy = module.timed_round_trip(2.5)
    assert host == copy.flatten().tolist() == [3.5] * 4
    assert milliseconds >= 0


@pytest.mark.parametrize(
    "name", ["uint8", "int8", "int16", "int32", "int64", "half", "bfloat16", "float", "double"]
)
def test_atomics_work_on_every_type_and_spare_their_neighbours(module, name):
    bins = torch.zeros(7, dtype=getattr(torch, name), device="cuda")
    module.histogram(bins[1::2])
    assert bins.tolist() == [0, 100, 0, 100, 0, 100, 0]


def test_device_and_kernel_attributes(module):
    gpu = torch.cuda.get_device_properties(0)
    assert module.properties() == (
        gpu.name,
        gpu.total_memory,
        gpu.multi_processor_count,
        gpu.major,
        gpu.shared_memory_per_block_optin,
        gpu.L2_cache_size,
        gpu.max_threads_per_multi_processor,
    )
    count = gpu.shared_memory_per_block_optin // 4
    assert module.large_shared(count) == (count, 1)


def test_occupancy_and_memory_in_stream_order(module):
    blocks, threads, total = module.fill_the_gpu()
    assert blocks % torch.cuda.get_device_properties(0).multi_processor_count == 0
    assert total == blocks * threads > 0


def test_a_stream_guard_is_undone_even_after_a_raise(module):
    for outer in (torch.cuda.default_stream(), torch.cuda.Stream()):
        with torch.cuda.stream(outer):
            assert module.on_another_stream(False)
            with pytest.raises(RuntimeError, match="on purpose"):
                module.on_another_stream(True)
            assert torch.cuda.current_stream() == outer


def test_operators_blobs_and_streams_work_on_the_gpu():
    module = inline("""
        #include <c10/cuda/CUDAStream.h>
        std::vector<at::Tensor> f(at::Tensor x) {
          x.record_stream(c10::cuda::getStreamFromPool());
          const auto blob = torch::from_blob(x.data_ptr<float>() + 1, {2}, {2}, x.options());
          const auto literal = torch::tensor({{1, 2}}, torch::kCUDA);
          const auto pinned = torch::empty({2}, torch::TensorOptions().pinned_memory(true));
          return {blob, literal.cumsum(1), x.cpu().cuda().repeat_interleave(2), pinned.fill_(3)};
        }""")
    x = torch.arange(4.0, device="cuda")
    blob, sums, repeated, pinned = module.f(x)
    x += 1
    assert (blob.tolist(), sums.tolist()) == ([2, 4], [[1, 3]])
    assert repeated.tolist() == [0, 0, 1, 1, 2, 2, 3, 3]
    assert [each.is_cuda for each in (blob, sums, repeated)] == [True] * 3
    assert pinned.is_pinned()


def test_a_large_extension_compiles_during_a_capture_and_on_autograds_thread():
    source = """
    template <int N> __global__ void add(float* x) { *x += N; }
    template <int N> void launch(float* x, int which) {
      if constexpr (N > 0) {
        if (which < N) return launch<N - 1>(x, which);
      }
      add<N><<<1, 1>>>(x);
    }
    template void launch<71>(float*, int);
    """
    host = """
    template <int N> void launch(float* x, int which);
    void f(at::Tensor x, int which) { launch<71>(x.data_ptr<float>(), which); }
    """
    add, before = inline(host, source).f, cubinet.stats().compiles
    total, graph = torch.zeros(1, device="cuda"), torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        add(total, 50)
    graph.replay()
    graph.replay()
    y = torch.ones(1, device="cuda", requires_grad=True) * 2
    y.register_hook(lambda _: add(total, 7))
    y.sum().backward()
    assert total.item() == 107 and cubinet.stats().compiles == before + 2
