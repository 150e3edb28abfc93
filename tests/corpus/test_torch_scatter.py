import importlib

import pytest
import torch
from comparing import assert_same_with_gradients

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def ops(install):
    install("torch_scatter")
    return importlib.import_module("torch_scatter")


@pytest.mark.parametrize("form", ["scatter", "segment_coo", "segment_csr"])
@pytest.mark.parametrize("reduce", ["sum", "mean", "min", "max"])
def test_a_reduction_agrees_with_torch(device, ops, form, reduce):
    index = torch.randint(9, [70]).sort().values
    starts = torch.searchsorted(index, torch.arange(11))
    ours = {
        "scatter": lambda x: ops.scatter(x, index, 0, dim_size=10, reduce=reduce),
        "segment_coo": lambda x: ops.segment_coo(x, index, dim_size=10, reduce=reduce),
        "segment_csr": lambda x: ops.segment_csr(x, starts, reduce=reduce),
    }[form]

    def reference(x):
        kind = {"min": "amin", "max": "amax"}.get(reduce, reduce)
        places = index[:, None].expand_as(x)
        return x.new_zeros(10, 5).scatter_reduce(0, places, x, kind, include_self=False)

    assert_same_with_gradients(ours, reference, [torch.randn(70, 5)], 1e-6)
