"""Extensions that have torch's own headers, on a GPU."""

import pytest
import torch

from cubinet.cpp_extension import load_inline

KERNELS = """
__global__ void add(at::PackedTensorAccessor32<float, 1> x) { x[threadIdx.x] += 1; }
at::Tensor f(at::Tensor x, int threads) {
  add<<<1, threads>>>(x.packed_accessor32<float, 1>());
  return torch::nn::ReLU()->forward(x);
}
"""


@pytest.fixture
def module():
    return load_inline("real_headers", "at::Tensor f(at::Tensor, int);", KERNELS, functions="f")


@pytest.mark.parametrize("stream", [torch.cuda.default_stream, torch.cuda.Stream])
def test_kernels_and_operators_keep_their_order(module, stream):
    with torch.cuda.stream(stream()):
        torch.cuda._sleep(10**8)
        assert module.f(torch.arange(-2.0, 2, device="cuda"), 4).tolist() == [0, 0, 1, 2]


def test_a_failed_launch_is_found_by_torchs_next_check(module):
    with pytest.raises(RuntimeError, match="invalid argument"):
        module.f(torch.ones(4, device="cuda"), 4096)
    assert module.f(torch.ones(1, device="cuda"), 1).item() == 2
