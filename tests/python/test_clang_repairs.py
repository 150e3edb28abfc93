"""What nvcc and g++ take, and Clang only in other words."""

import pytest
from extensions import inline

import cubinet


def test_a_template_that_is_defined_static_keeps_its_first_declarations_linkage():
    declared = "template <bool> int given();\n"
    cuda = (
        declared + "template <bool> static int given() { return 7; }\ntemplate int given<true>();"
    )
    assert inline(declared + "int f() { return given<true>(); }", cuda).f() == 7


def test_host_code_may_call_a_constexpr_device_function():
    cuda = """namespace own {
    __device__ constexpr int twice(int x) { return 2 * x; }
    template <int N> struct Shape {
      template <class T> __device__ static constexpr auto more(T x) { return x + N; }
      static int on_the_host(int x) { return more(twice(x)); }
    };
    }
    __global__ void k(int* out) { *out = own::Shape<1>::more(own::twice(*out)); }
    int f(int x) { k<<<1, 1>>>(nullptr); return own::Shape<1>::on_the_host(x); }"""
    assert inline("int f(int);", cuda).f(20) == 41


def test_host_code_may_call_no_other_device_function():
    with pytest.raises(cubinet.CompileError, match="twice"):
        inline(
            "int f();", "__device__ int twice(int x) { return 2 * x; } int f() { return twice(1); }"
        )


def test_a_kernel_that_clang_compiles_may_name_a_register_with_one_percent_sign():
    cuda = r"""template <class F> __global__ void k(F, unsigned* out) {
      asm volatile("mov.u32 %0, %laneid;\n" "mov.u32 %1, %%warpid; mov.u32 %2, %smid;"
                   : "=r"(out[0]), "=r"(out[1]), "=r"(out[2]));
    }
    void f() { k<<<1, 1>>>([] __device__() {}, nullptr); }"""
    (kernel,) = cubinet.kernels_of(inline("void f();", cuda)).values()
    assert all(f" %{name};" in kernel.ptx for name in ("laneid", "warpid", "smid"))


@pytest.mark.parametrize("call", ["own.block<3, 4>(0, 0)", "(&own)->sized<int>() * 3"])
def test_a_kernel_that_clang_compiles_may_name_a_member_template_plainly(call):
    cuda = f"""struct Matrix {{
      template <int R, int C> __device__ int block(int, int) {{ return 1000 * R * C; }}
      template <class T> __device__ int sized() {{ return 1000 * sizeof(T); }}
    }};
    template <class M, class F> __global__ void k(M own, F, int* out) {{ *out = {call}; }}
    void f() {{ k<<<1, 1>>>(Matrix(), [] __device__() {{}}, nullptr); }}"""
    (kernel,) = cubinet.kernels_of(inline("void f();", cuda)).values()
    assert " 12000;" in kernel.ptx


@pytest.mark.parametrize(
    ("shape", "grid", "block", "shared"),
    [
        ("{n, max(n, 3)}, {4, 5, 6}", [2, 3, 1], [4, 5, 6], 0),
        ("7,\n{n, n}, {64}, {}", [7, 1, 1], [2, 2, 1], 64),
        ("dim3{n, 3}, {8}", [2, 3, 1], [8, 1, 1], 0),
    ],
)
@pytest.mark.parametrize("within", ["{}", "ALL([&] {{ {}; }})()"])
def test_a_launch_may_be_configured_by_lists(driver, shape, grid, block, shared, within):
    launch = within.format(f"k<<<{shape}>>>(n)")
    cuda = (
        f"#define ALL(...) __VA_ARGS__\n__global__ void k(int) {{}}\nvoid f(int n) {{ {launch}; }}"
    )
    inline("void f(int);", cuda).f(2)
    found = driver.launch()
    assert (found["grid"], found["block"], found["shared_mem"]) == (grid, block, shared)
