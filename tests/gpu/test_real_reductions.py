"""The stand-in for torch's block_reduce.cuh, against torch's operators."""

import pytest
import torch
from extensions import load_sample


@pytest.fixture(scope="module")
def module(tmp_path_factory):
    return load_sample("reductions", tmp_path_factory.mktemp("cache"))


def expected(x):
    return torch.stack([x.sum().to(x), x.max(), x.min(), x[:32].sum().to(x), x[:32].max()])


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64, torch.int32, torch.int64])
def test_the_first_thread_gets_each_reduction(module, dtype):
    for threads in (32, 96, 1024):
        for low, high in [(-900, -1), (1, 900)]:
            x = torch.randint(low, high, [threads], device="cuda").to(dtype)
            assert torch.equal(module.reduce_all(x), expected(x))


def test_a_nan_is_the_largest(module):
    for place in (0, 17, 95):
        x = torch.rand(96, device="cuda")
        x[place] = torch.nan
        assert module.reduce_all(x)[1].isnan()


def test_a_block_of_rows_sums_complex_numbers_into_memory_that_is_given_back(module):
    x = torch.randn(12, 16, dtype=torch.complex64, device="cuda")
    before = torch.cuda.memory_allocated()
    torch.testing.assert_close(module.sum_rows(x), x.sum()[None])
    assert torch.cuda.memory_allocated() == before
