"""What the author of an extension gets to see: warnings, code, signatures and ranges."""

import inspect
import warnings

import pytest
import torch
from extensions import forget, inline

import cubinet

HOST = "int f(int x) { if (x) return 1; }"
CUDA = "__global__ void k(int* x) { int unused; *x = 1; }\nvoid g() { k<<<1, 1>>>(0); }"


def warnings_of(line=1, **keywords):
    """A process gives each warning once, so a test that expects any names a line of its own."""
    start = "\n" * (line - 1)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        inline(start + HOST, start + CUDA, name="warned", **keywords)
    forget("warned")
    return [str(each.message) for each in caught]


def test_each_compilers_warnings_are_given_once():
    host, kernel = warnings_of()
    assert "<source>:1: non-void function does not return" in host
    assert '<source>:1: variable "unused"' in kernel
    assert warnings_of() == []


@pytest.mark.parametrize(
    ("flags", "error"),
    [
        ({"extra_cflags": ["-Werror"]}, "non-void function"),
        ({"extra_cuda_cflags": ["-Werror", "all-warnings"]}, "unused"),
    ],
)
def test_werror_holds_for_its_own_compiler_cached_or_not(flags, error):
    for _ in range(2):
        with pytest.raises(cubinet.CompileError, match=error):
            warnings_of(**flags)


@pytest.mark.parametrize(
    ("line", "flags", "expected"),
    [
        (2, {"extra_cflags": ["-Werror", "-Wno-return-type"]}, ["unused"]),
        (3, {"extra_cuda_cflags": ["-Xcompiler", "-Werror"]}, ["non-void function", "unused"]),
    ],
)
def test_werror_leaves_the_other_compilers_warnings_as_they_are(line, flags, expected):
    for shown, word in zip(warnings_of(line, **flags), expected, strict=True):
        assert word in shown
    assert warnings_of(line, **flags) == []


@pytest.mark.parametrize("flag", ["-Xptxas -v", "-res-usage"])
def test_resources_are_reported(capfd, flag):
    warnings_of(extra_cuda_cflags=[flag])
    assert "registers" in capfd.readouterr().err


def test_kernels_of_gives_each_kernels_code():
    text = """template <class T> __global__ void scale(T* x) { *x *= 3; }
    __global__ void same(int* x) { *x = 1; }
    __global__ void same(float* x) { *x = sqrtf(*x); }
    template <class F> __global__ void apply(F f, int* x) { *x = f(*x); }
    void f() { scale<<<1, 1>>>((double*)0); apply<<<1, 1>>>([] __device__(int x) { return -x; }, 0); }"""
    kernels = cubinet.kernels_of(inline("void f();", text))
    assert len(kernels) == 4
    scale = kernels["scale<double>"]
    assert ("mul.f64" in scale.ptx, "DMUL" in scale.sass, scale.spill_bytes) == (True, True, 0)
    assert "sqrt" in kernels["same(float*) in <source>"].ptx
    assert all(0 < each.registers < 64 for each in kernels.values())
    with pytest.raises(cubinet.ArgumentError, match="not an extension"):
        cubinet.kernels_of(torch)


def test_functions_have_signatures():
    text = """double f(at::Tensor, int, double) { return 0; }
    PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
      m.def("plain", f);
      m.def("named", f, py::arg("x"), py::arg("n") = 2, py::kw_only(), py::arg("eps") = 0.5);
      m.def("twice", [](int) {}).def("twice", [](double, double) {});
    }"""
    module = inline(text, functions=None)
    assert [
        str(inspect.signature(each)) for each in (module.plain, module.named, module.twice)
    ] == [
        "(arg0: 'Tensor', arg1: 'int', arg2: 'float', /) -> 'float'",
        "(x: 'Tensor', n: 'int' = 2, *, eps: 'float' = 0.5) -> 'float'",
        "(*args, **kwargs)",
    ]


def test_record_function_shows_in_the_profiler():
    module = inline('auto f(at::Tensor x) { RECORD_FUNCTION("own", {x}); return x.sin(); }')
    assert module.f(torch.zeros(1)).item() == 0
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CPU]) as profile:
        module.f(torch.zeros(1))
    parents = {each.name: each.cpu_parent for each in profile.events()}
    assert parents["aten::sin"].name == "own"


def test_line_information_names_a_file_for_inline_text(cache, driver):
    text = "__global__ void k(int* x) { *x = 1; }\nvoid f() { k<<<1, 1>>>(0); }"
    inline("void f();", text, extra_cuda_cflags=["-lineinfo"]).f()
    (saved,) = (cache / "sources").iterdir()
    assert saved.read_text().strip() == text
