"""Clang reads no more of CUDA's headers than it must, and a source cannot tell."""

import math

import pytest
from extensions import inline
from recording import run_python

CONTEXT = "#include <ATen/cuda/CUDAContext.h>\n"


@pytest.mark.parametrize("header", ["vector", "cooperative_groups.h"])
def test_an_ordinary_extension_needs_one_run_of_each_file(monkeypatch, capfd, header):
    monkeypatch.setenv("CUBINET_LOG", "1")
    cuda = """#include <cuda_fp16.h>
    __global__ void k(half* x) { *x = __float2half(__expf(__shfl_down_sync(~0u, __half2float(*x), 1))); }
    float f() { k<<<1, 1>>>(nullptr); return __half2float(__float2half(0.1f)); }"""
    assert inline(CONTEXT + "float f();", f"#include <{header}>\n{cuda}").f() == 0.0999755859375
    assert "more of CUDA's headers" not in capfd.readouterr().err


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("int f() { return sizeof(float4); }", 16),
        ("int f() { return sizeof(cuuint64_t); }", 8),
        (
            "#include <cuda_fp16.h>\n#define TYPE(a, b) a##b\nint f() { return sizeof(TYPE(ha, lf2)); }",
            4,
        ),
        (
            "#if CUDA_VERSION >= 12000\nint f() { return 1; }\n#else\nint f() { return 0; }\n#endif",
            1,
        ),
        ("#ifdef CUDART_VERSION\nint f() { return 1; }\n#else\nint f() { return 0; }\n#endif", 1),
        ("#ifdef CU_TRSF_SRGB\nint f() { return 1; }\n#else\nint f() { return 0; }\n#endif", 1),
    ],
)
def test_torchs_cuda_headers_bring_the_runtimes_and_the_drivers_names(source, expected):
    assert inline(CONTEXT + source).f() == expected


@pytest.mark.parametrize(
    "before",
    [
        "__device__ auto bits(float x) { return __float_as_int(x); }",
        "struct Item { float own = __expf(1); __device__ Item() {} };",
        "void g() { auto each = [] __device__(int* x) { return __ldg(x); }; }",
    ],
)
def test_device_code_that_clang_must_read_has_the_devices_functions(before):
    source = "#include <cuda_fp16.h>\n" + before + "float f() { return rsqrtf(4.f) + sinpi(0.5); }"
    assert math.isclose(inline("float f();", source).f(), 1.5)


def test_names_of_the_precompiled_header_may_follow_a_header_that_a_macro_names():
    """The first run only preprocesses what follows. Freed memory is spoiled, to show any use."""
    program = """import sys; from cubinet.cpp_extension import load_inline
    print(load_inline("m", sys.argv[1], functions="f").f())""".replace("\n    ", "\n")
    source = """#define HEADER <cmath>
    #include HEADER
    int first;
    double f() { return cbrt(27.) + lgamma(1.) + strtod("1", nullptr) + isalpha(' '); }"""
    assert (
        run_python(
            program, source, GLIBC_TUNABLES="glibc.malloc.tcache_count=0:glibc.malloc.perturb=165"
        )
        == "4.0"
    )
