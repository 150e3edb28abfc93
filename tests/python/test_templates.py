"""Kernels that deduce their types from each call."""

from random import Random

import pytest
import torch

import cubinet
from cubinet._core.templates import parameters_of

ONE = {"grid": 1, "block": 1}
SCALE = "template <class T> __global__ void k(const T* __restrict__ x, T* y, T factor) {}"


@pytest.fixture(autouse=True)
def pinned(driver):
    driver.register(1, 2**63, None)


def test_each_instance_is_compiled_once_when_it_is_first_called(driver):
    before = cubinet.stats()
    kernel = cubinet.load_kernel(SCALE)
    assert isinstance(kernel, cubinet.Kernel) and cubinet.stats() == before
    assert kernel.signature == "k<T>(const T* __restrict__ x, T* y, T factor)"
    for dtype, mangled in [(torch.float32, "kIfE"), (torch.bfloat16, "kI13__nv_bfloat16E")] * 2:
        kernel(torch.zeros(2, dtype=dtype), None, 2, **ONE)
        assert mangled in driver.launch()["kernel"]
    assert cubinet.stats() == (before.compiles + 2, before.hits)
    with pytest.raises(cubinet.ArgumentError, match="Load one with template_args"):
        _ = kernel.registers


@pytest.mark.parametrize(
    ("head", "parameters", "given", "mangled"),
    [
        ("int N, typename T", "T const* x, int* y", [7], "kILi7EdE"),
        ("class A, int N = 2 + 1, class B = int", "A x[], B* y", [], "kIdLi3EiE"),
        ("class T, int N, class U = char", "cubinet::View<const T, N> x, void* y", [], "kIdLi2EcE"),
    ],
)
def test_given_arguments_defaults_and_ranks_take_part(driver, head, parameters, given, mangled):
    source = f"#include <cubinet/view.h>\ntemplate <{head}> __global__ void k({parameters}) {{}}"
    kernel = cubinet.load_kernel(source, "k", template_args=given)
    kernel(torch.zeros(2, 2).double(), torch.zeros(2).int(), **ONE)
    assert mangled in driver.launch()["kernel"]


def test_a_list_or_a_wrapper_gives_its_tensors_type(driver):
    kernel = cubinet.load_kernel("template <class A, class B> __global__ void k(A** x, B* y) {}")
    kernel([None, torch.zeros(1)], cubinet.Strided(torch.zeros(2, 2).int().T), **ONE)
    assert "kIfiE" in driver.launch()["kernel"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((torch.zeros(1), torch.zeros(1).half(), 1), "T, since x has float32, and y has float16"),
        ((None, None, 1), "no tensor gives it.\nPass one for x"),
        ((None, None), "takes 3 arguments, but got 2"),
    ],
)
def test_what_cannot_be_deduced_is_refused(arguments, message):
    with pytest.raises(cubinet.ArgumentError, match=message):
        cubinet.load_kernel(SCALE)(*arguments, **ONE)


def test_a_source_with_one_instance_still_gives_that():
    kernel = cubinet.load_kernel(SCALE + "template __global__ void k(const int*, int*, int);")
    assert kernel.signature.startswith("k<int>(")


def test_a_relative_path_outlasts_a_change_of_folder(tree, monkeypatch, driver):
    monkeypatch.chdir(tree({"k.cu": '#include "t.h"\n' + SCALE, "inc/t.h": ""}))
    kernel = cubinet.load_kernel("k.cu", options=["-Iinc"])
    monkeypatch.chdir("inc")
    kernel(torch.zeros(1), None, 1, **ONE)
    assert "kIfE" in driver.launch()["kernel"]


@pytest.mark.parametrize("seed", range(40))
def test_any_spelling_of_a_declaration_is_read(seed):
    random = Random(seed)
    # Each with its type in a schema, whether it is written, and what T it gives.
    spellings = [
        *(
            (each, "Tensor?", False, "T")
            for each in ("const T* {}", "T const *__restrict__ {}", "const T {}[]")
        ),
        *(
            (each, "Tensor?", True, "T")
            for each in ("T* const {}", "T** {}", "const cubinet::View<T, 2, int> {}")
        ),
        ("at::PackedTensorAccessor32<const T, 1, at::RestrictPtrTraits> {}", "Tensor?", False, "T"),
        ("const Pair<T, int>* {}", "Tensor?", False, ""),
        *(
            (each, "SymInt", False, "")
            for each in ("unsigned {}", "const std::uint8_t {} = f(1, 2)")
        ),
        ("const double {}", "float", False, ""),
        ("T {}", "Scalar", False, ""),
    ]
    chosen = [spellings[0], *random.choices(spellings, k=random.randrange(6))]
    listed = random.choice([", ", ",\n  /* , */"]).join(
        each[0].format(f"p{at}") for at, each in enumerate(chosen)
    )
    kernel = cubinet.load_kernel(f"template <typename T> __global__ void k({listed}) {{}}")
    read = [(each.name, each.kind, each.may_write, each.item) for each in parameters_of(kernel)]
    assert read == [(f"p{at}", *each[1:]) for at, each in enumerate(chosen)]
