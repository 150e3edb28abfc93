"""pybind11's `def`, and the lifetimes of what a call makes."""

import gc
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import torch
from extensions import load_sample
from torch.utils._python_dispatch import TorchDispatchMode

import cubinet


@pytest.fixture(scope="module")
def bound(tmp_path_factory):
    return load_sample("bindings", tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="module")
def lifetimes(tmp_path_factory):
    return load_sample("lifetimes", tmp_path_factory.mktemp("cache"))


def test_values_make_the_round_trip(bound):
    x = torch.zeros(2)
    assert (bound.int8(-128), bound.int8(np.int64(5)), bound.int8(torch.tensor(7))) == (-128, 5, 7)
    assert (bound.uint64(2**64 - 1), bound.boolean(np.True_), bound.single(0.1)) == (
        2**64 - 1,
        True,
        np.float32(0.1).item(),
    )
    assert bound.text("é\0x") == "é\0x"
    assert bound.tensor(x) is x
    assert bound.nested([(1, None), [2, (x,)]]) == [(1, None), (2, [x])]
    assert bound.pair((1, range(2))) == (1.0, [0, 1])
    assert bound.dtype(torch.bfloat16) is torch.bfloat16
    assert bound.device(torch.device("cuda", 1)) == torch.device("cuda:1")
    assert [repr(bound.scalar(each)) for each in (True, 2, 2.0)] == ["True", "2", "2.0"]
    assert bound.sizes(x.shape) == [2]
    assert bound.undefined() is None
    assert bound.assign(torch.ones(1), [x]) is x


def test_keywords_defaults_and_overloads(bound):
    assert bound.keywords(1) == "1 0.5 see 0 2"
    assert bound.keywords(e=[], d=torch.ones(1), a=2, c="c") == "2 0.5 c 1 0"
    assert [bound.pick(1), bound.pick(1.0), bound.pick("a")] == [2, -1.0, "a!"]


def test_the_module_has_its_attributes_and_state(bound):
    assert (bound.__doc__, bound.limit, bound.inner.answer()) == (
        "All the kinds of binding",
        64,
        42,
    )
    assert bound.counter() + 1 == bound.counter()
    assert (bound.single.__name__, bound.single.__doc__) == (
        "single",
        "single(float) -> float\n\nRounds to float",
    )


SECRET = torch.full((3,), 12345.0)


@pytest.mark.parametrize(
    ("name", "arguments", "keywords", "message"),
    [
        ("int8", [128], {}, r"argument 1 \(int\) is out of range"),
        ("uint64", [-1], {}, "out of range"),
        ("int8", [1.0], {}, r"argument 1 \(int\) is a float"),
        ("tensor", [None], {}, r"argument 1 \(Tensor\) is None"),
        ("text", [SECRET], {}, r"argument 1 \(str\) is a torch.Tensor"),
        ("nested", [[(1, [SECRET, 2])]], {}, "is a list that does not fit"),
        ("keywords", [1, "x"], {"d": SECRET}, r"argument 2 \(float b\) is a str"),
        ("keywords", [], {}, r"missing argument 1 \(int a\)"),
        ("keywords", [1], {"a": 1}, "got a twice"),
        ("keywords", [1], {"z": 1}, "no parameter named z"),
        ("tensor", [SECRET, SECRET], {}, "takes 1 arguments, but got 2"),
        ("pick", [SECRET], {}, r"no overload.*\n.*pick\(float\).* or pick\(int\)"),
    ],
)
def test_a_wrong_call_says_which_argument_and_shows_no_contents(
    bound, name, arguments, keywords, message
):
    with pytest.raises(cubinet.ArgumentError, match=message) as caught:
        getattr(bound, name)(*arguments, **keywords)
    assert "12345" not in str(caught.value)


def resident_bytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096


@pytest.mark.linux
def test_nothing_leaks_over_100000_calls_of_which_half_raise(lifetimes):
    x = torch.zeros(2, 3)

    def call(count):
        for _ in range(count // 2):
            lifetimes.work(x, False)
            try:
                lifetimes.work(x, True)
            except RuntimeError as error:
                assert str(error) == "failed with 3 copies of [2, 3]"

    uses = getattr(x, "_use_count", int)  # torch 2.1 has none
    call(2000)
    before = sys.getrefcount(x), uses(), resident_bytes()
    call(100_000)
    assert (sys.getrefcount(x), uses()) == before[:2]
    assert resident_bytes() - before[2] < 2_000_000


def test_a_raise_keeps_what_a_global_holds_and_undoes_guards(lifetimes):
    handle, x = lifetimes.make_handle(), torch.zeros(2)
    alive = weakref.ref(x)
    with pytest.raises(ValueError, match="kept and failed"):
        lifetimes.keep(x, True)
    assert torch.is_grad_enabled()
    lifetimes.keep(x, False)  # the mutex is free again
    x.resize_(5)
    del x
    gc.collect()
    assert lifetimes.kept_size() == 5
    lifetimes.forget()
    assert alive() is None
    assert lifetimes.use_handle(handle).tolist() == [1, 1, 1]


def test_threads_share_an_extension_while_calls_raise(lifetimes):
    total, step = torch.zeros(20_000), torch.ones(20_000)

    def work(_):
        lifetimes.add_locked(total, step)
        with pytest.raises(RuntimeError):
            lifetimes.work(step, True)

    references = sys.getrefcount(step)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(400)))
    assert total.unique().tolist() == [400]
    assert sys.getrefcount(step) == references


def test_a_call_may_come_back_in_from_python(lifetimes):
    class Reentering(TorchDispatchMode):
        def __torch_dispatch__(self, operator, types, args=(), kwargs=None):
            with pytest.raises(RuntimeError, match="failed with"):
                lifetimes.work(torch.ones(1), True)
            return torch.tensor([lifetimes.descend(9)])

    x = torch.zeros(1)
    with Reentering():
        result = lifetimes.work(x, False)
    assert result == 1


@pytest.mark.parametrize(
    ("kind", "error", "message"),
    [
        (0, RuntimeError, r"lifetimes.cpp:\d+: .*Assertion `kind != 0 && \"zero\"' failed"),
        (1, RuntimeError, r"exit\(3\)"),
        (2, IndexError, "out of range|_M_range_check"),
        (3, RuntimeError, "unknown exception"),
        (4, RuntimeError, "an undefined tensor"),
        (5, ZeroDivisionError, "division by zero"),
    ],
)
def test_a_fault_raises(lifetimes, kind, error, message):
    if kind in (0, 1, 5) and sys.platform == "linux":
        pytest.skip("it ends the process, as in a native build")
    with pytest.raises(error, match=message):
        lifetimes.fault(kind)
