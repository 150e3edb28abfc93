"""How long what host code knows of a tensor stays true, and what it keeps alive."""

import gc
import weakref

import pytest
import torch
from extensions import load_sample

from cubinet._torch import values


@pytest.fixture(scope="module")
def held(tmp_path_factory):
    return load_sample("held", tmp_path_factory.mktemp("cache"))


@pytest.mark.parametrize("device", ["cpu", "meta"])
def test_sizes_stay_valid_between_calls_while_python_has_the_tensor(held, device):
    x = torch.zeros(2, 3, device=device)
    held.borrow_sizes(x)
    for n in range(20):
        held.keep([torch.zeros(n, 1, 7, device=device)])
    assert held.borrowed_sizes() == [2, 3]


def test_a_held_tensor_follows_what_python_does_to_it(held):
    x = torch.zeros(2)
    held.keep([x])
    assert held.describe(0) == (2, x.data_ptr(), torch.float32)
    x.resize_(100_000)
    assert held.describe(0) == (100_000, x.data_ptr(), torch.float32)
    x.data = torch.zeros(5, dtype=torch.float64)
    assert held.describe(0) == (5, x.data_ptr(), torch.float64)


def test_a_call_reads_only_the_held_tensors_that_it_looks_at(held, monkeypatch):
    """A meta tensor is read through Python, where the reads can be counted."""
    held.keep([torch.zeros(n, device="meta") for n in range(1000)])
    reads, describe = [], values.describe_tensor
    monkeypatch.setattr(values, "describe_tensor", lambda x: reads.append(x) or describe(x))
    assert held.count() == 1000
    assert reads == []
    assert held.size_twice(7) == 14
    assert len(reads) == 1


def test_a_failed_call_leaves_the_memory_of_a_blob_that_is_still_held(held):
    with pytest.raises(RuntimeError, match="after keeping"):
        held.keep_blob_and_fail(1000)
    held.churn(1000)
    assert held.first().tolist() == [7] * 1000


def test_a_deleter_runs_once_when_the_last_view_is_gone(held):
    before = held.deleted()
    view = held.blob_with_deleter(4)[1:]
    gc.collect()
    assert (view.tolist(), held.deleted()) == ([1, 2, 3], before)
    del view
    assert held.deleted() == before + 1


def test_a_failed_call_frees_a_blobs_memory_and_the_tensors_in_it(held):
    x = torch.zeros(1)
    alive = weakref.ref(x)
    with pytest.raises(RuntimeError, match="with a blob"):
        held.fail_with_blob(x)
    del x
    gc.collect()
    assert alive() is None
