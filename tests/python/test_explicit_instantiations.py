"""A first launch leaves out the explicit instantiations that its kernel does not need."""

import pytest
from extensions import inline
from many_kernels import has_its_body, load, source_of

LARGE = source_of()
CALLER = "template <class T> void launch_other(); void g() { launch_other<float>(); }"
NEEDS_THEM = "may need the file's explicit instantiations"


@pytest.fixture
def log(monkeypatch, capfd):
    monkeypatch.setenv("CUBINET_LOG", "1")
    return lambda: capfd.readouterr().err


def test_a_kernel_that_only_an_explicit_instantiation_launches_is_compiled_by_its_name(driver, log):
    # The assertion fails if the kernel's pass instantiates the launcher.
    before = """
    template <class T> __global__ void other(T*) {}
    template <class T> void launch_other() {
    #if defined(__CUDACC_RTC__) && !defined(__CUBINET_GLUE)
      static_assert(sizeof(T) == 0);
    #endif
      other<T><<<1, 1>>>(nullptr);
    }
    #define INSTANTIATE(T) template void launch_other<T>()
    INSTANTIATE(float);
    """
    inline(CALLER, before + LARGE, ["g"]).g()
    assert "other" in driver.launch()["kernel"]
    assert NEEDS_THEM not in log()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("before", "size"),
    [
        (
            "template <class T> __device__ int size() { return 3; }\ntemplate int size<int>();",
            "size<int>()",
        ),
        (
            "template <class T> struct S { static const int size; };\n"
            "template <class T> const int S<T>::size = 3;\ntemplate struct S<int>;",
            "S<int>::size",
        ),
        (
            "template <class T> struct S { static const int size; };\nextern template struct S<int>;\n"
            "template <class T> const int S<T>::size = 3;\ntemplate struct S<int>;",
            "S<int>::size",
        ),
        ("template <class T> const int size = 3;\ntemplate const int size<int>;", "size<int>"),
        (
            "template <class T> struct S { static constexpr int size[2] = {3, 3}; };\ntemplate struct S<int>;",
            "S<int>::size[1]",
        ),
        (
            "template <class T> struct S { __device__ int size() { return 3; } };\ntemplate struct S<int>;",
            "S<int>().size()",
        ),
    ],
)
def test_a_kernel_still_gets_what_is_explicitly_instantiated(before, size, log):
    # The optimiser keeps the second array only if the value is wrong or unknown.
    more = f"if ({size} != 3) {{ __shared__ volatile int wrong[64]; wrong[*out] = 1; }}"
    assert has_its_body(load(before, more), 5)
    assert NEEDS_THEM not in log()


def test_a_kernel_with_no_name_is_compiled_with_them(driver):
    before = """
    template <class F> __global__ void apply(F f) { f(); }
    template <class T> void launch_other() { apply<<<1, 7>>>([] __device__ {}); }
    template void launch_other<float>();
    """
    inline(CALLER, before + LARGE, ["g"]).g()
    assert driver.launch()["block"] == [7, 1, 1]
