"""What nvcc and g++ take, and Clang only in other words."""

import sys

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


def ptx_of(body, top=""):
    """Of a kernel that takes a lambda, and so is Clang's."""
    cuda = f"""{top}
    template <class F> __global__ void k(F, float* out) {{ {body}
    }}
    void f() {{ k<<<1, 1>>>([] __device__() {{}}, nullptr); }}"""
    kernels = cubinet.kernels_of(inline("void f();", cuda))
    return next(each.ptx for name, each in kernels.items() if "k<" in name)


LAST_OF = "template <class T> __device__ unsigned last(T each) { return each.z; }"
WIDE = "struct alignas(16) Wide { long long a, b; };\n#define AT ((Wide*)out)"


@pytest.mark.parametrize(
    ("top", "body", "wanted"),
    [
        ("", "extern __shared__ float s[32]; *out = s[threadIdx.x]++;", "[128];"),
        ("extern __shared__ float s[8];", "*out = s[threadIdx.x]++;", "[32];"),
        ("#define HALL extern __shared__ float s[4];", "HALL *out = s[threadIdx.x]++;", "[16];"),
        ("", "\n#pragma unroll\nint two = 2; *out = two;", "1073741824"),
        ("", "\n#pragma unroll\n#pragma unroll 2\nfor (int i : {0, 3}) out[i] = 0;", "+12]"),
        ("void g(int* p) {\n#pragma unroll 4\n*p = 1; }", "*out = 2;", "1073741824"),
        ("", 'asm("min.f32 %0, %1, %2;" : "=f"(*out) : "f"(out[1]) "f"(out[2]));', "min.f32"),
        ("", 'asm("{ .reg .f32 %t; mov.f32 %t, %0; neg.f32 %0, %t; }" : "+f"(*out));', ", %t;"),
        ("", '*out = nanf("");', "2143289344"),
        ("", '*(double*)out = nan("");', "9221120237041090560"),
        ("", "*(unsigned*)out = __nv_bswap32_impl(0x01000000 * 77);", " 77;"),
        ("", "auto t = threadIdx; t.y += 3; *out = t.y;", "%tid.y"),
        ("", "const auto a(blockDim), b{gridDim}; *out = a.x * b.z;", "%nctaid.z"),
        (LAST_OF, "*out = last(blockIdx) + last(blockDim) + threadIdx.x;", "%ctaid.z"),
        ("", "*out = __tanhf(*out);", "tanh.approx.f32"),
        ("", "*out = __ldca(out);", "ld.global.ca.u32"),
        ("", "*out = __ldlu((unsigned char*)out);", "ld.global.lu.u8"),
        ("", "__stcs((float4*)out, __ldca((float4*)out + 1));", "st.global.cs.v2.u64"),
        (WIDE, "AT[1] = atomicCAS(AT, Wide{1, 2}, AT[2]);", "atom.cas.b128"),
        (WIDE, "AT[1] = atomicExch_block(AT, AT[2]);", "atom.cta.exch.b128"),
        ("", "__stwb((double*)out, 1);", "4607182418800017408"),
        (
            "#include <cooperative_groups.h>",
            "cooperative_groups::this_cluster().sync();",
            "cluster.",
        ),
        ("#if __CUDACC__\n#define TWO 2\n#endif", "*out = TWO;", "1073741824"),
    ],
)
@pytest.mark.slow
def test_clang_takes_device_code_that_nvcc_takes(monkeypatch, top, body, wanted):
    monkeypatch.setenv("CUBINET_ARCH", "sm_90")
    assert wanted in ptx_of(body, top)


CONSTRUCTED_IN_SHARED_MEMORY = """struct Sum { float x = 0; };
__device__ float inner() { __shared__ Sum sum; return sum.x++; }
__device__ float outer() { return inner(); }"""


def test_a_device_function_that_clang_refuses_may_serve_the_other_kernels():
    other = "__global__ void other(float* out) { *out = outer(); } void g() { other<<<1, 1>>>(0); }"
    assert "1073741824" in ptx_of("*out = 2;", CONSTRUCTED_IN_SHARED_MEMORY + other)


def test_a_kernel_that_needs_such_a_function_is_a_gap_at_its_line():
    with pytest.raises(cubinet.UnsupportedError, match=r"(?s)__shared__ Sum sum.*nvcc takes this"):
        ptx_of("*out = outer();", CONSTRUCTED_IN_SHARED_MEMORY)


def test_thrusts_parallel_policy_in_such_a_kernel_is_a_gap():
    top = "#include <thrust/execution_policy.h>\n#include <thrust/reduce.h>"
    with pytest.raises(cubinet.UnsupportedError, match="nvcc takes this"):
        ptx_of("*out = thrust::reduce(thrust::device, out, out + 4);", top)


@pytest.mark.parametrize(
    ("top", "body"),
    [
        ("", "__nv_atomic_add(out, 1, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);"),
        ("", "*out = __nv_is_extended_device_lambda_closure_type(F);"),
        ('constexpr char how[] = ".rn";', 'asm("add%1.f32 %0, %0, %0;" : "+f"(*out) : "C"(how));'),
        ("", "*out = __isGridConstant(out);"),
        ("int g() { return 1; } __host__ __device__ int both() { return g(); }", "*out = both();"),
        ("template <class T> __device__ T same(const T& x) { return x; }", "same(threadIdx);"),
    ],
)
@pytest.mark.slow
def test_what_only_nvcc_has_is_a_gap_in_a_kernel_that_clang_compiles(monkeypatch, top, body):
    monkeypatch.setenv("CUBINET_ARCH", "sm_90")
    with pytest.raises(cubinet.UnsupportedError, match=r"nvcc (takes this|has that function)"):
        ptx_of(body, top)


SIDES = """struct Own { __device__ int get() { return 1; } };
__device__ int one() { return 1; }
"""


@pytest.mark.parametrize(
    "cuda",
    [
        """template <class T> __host__ __device__ int both(T x, bool is) { return is ? x.get() : 0; }
        int f() { return both(Own(), false); }""",
        "int f() { auto* address = &one; return address != nullptr; }",
    ],
)
def test_a_mention_of_device_code_that_nvcc_allows_the_host_is_a_gap(cuda):
    with pytest.raises(cubinet.UnsupportedError, match="nvcc takes this"):
        inline("int f();", SIDES + cuda)


@pytest.mark.parametrize(
    "cuda",
    [
        "int f() { return Own().get(); }",
        "__host__ __device__ int both() { return one(); } int f() { return both(); }",
        "template <class T> __host__ __device__ int both(T) { return one(); }"
        "int f() { return both(1); }",
        "struct Gone { __device__ ~Gone() {} }; int f() { Gone gone; return 0; }",
    ],
)
def test_one_that_nvcc_refuses_is_the_sources_mistake(cuda):
    with pytest.raises(cubinet.CompileError, match="__device__"):
        inline("int f();", SIDES + cuda)


def test_a_mistake_in_a_function_that_a_kernel_needs_is_still_the_sources():
    with pytest.raises(cubinet.CompileError, match="misspelt"):
        ptx_of("*out = g();", "__device__ float g() { return misspelt; }")


@pytest.mark.skipif(sys.platform == "win32", reason="these are glibc's")
def test_host_code_has_nvccs_overloads_for_float():
    calls = ["exp10(x)", "j0(x)", "j1(x)", "jn(2, x)", "y0(x)", "y1(x)", "yn(2, x)", "erfinv(x)"]
    checks = "".join(f"static_assert(sizeof {each} == 4);" for each in calls)
    cuda = f"float f(float x) {{ {checks} float s, c; sincos(x, &s, &c); return s - exp10(c); }}"
    assert inline("float f(float);", cuda).f(0) == -10


def test_host_code_has_nvccs_named_extremes():
    cuda = "long long f() { return umin(-1, 3) + llmax(-5, -9) + (ullmax(1, -1) >> 60); }"
    assert inline("long long f();", cuda).f() == 13
