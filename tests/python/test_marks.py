"""nvcc's rules for `__host__` and `__device__`. nvcc 13.0 accepts the sources of each list."""

import pytest
from extensions import inline

import cubinet

BOTH = "__host__ __device__"
# Each defines `seven(x)`, which gives 7 * x.
FOR_BOTH_SIDES = [
    f"{BOTH} int seven(int); int seven(int x) {{ return 7 * x; }}",
    f"{BOTH} int seven(int); __device__ int seven(int x) {{ return 7 * x; }}",
    f"int seven(int); {BOTH} int seven(int x) {{ return 7 * x; }}",
    f"""struct seven {{ int x; {BOTH} seven(int); {BOTH} ~seven(); {BOTH} operator int() const; }};
    seven::seven(int given) : x(given) {{}}
    seven::~seven() {{}}
    seven::operator int() const {{ return 7 * x; }}""",
    f"""template <int N> struct Times {{ template <class T> static {BOTH} T of(T); }};
    template <int N> template <class T> T Times<N>::of(T x) {{ return N * x; }}
    #define seven Times<7>::of""",
    f"""class Own {{ static constexpr int n = 7; friend int seven(int); }};
    {BOTH} int seven(int x) {{ return Own::n * x; }}""",
    f"""template <class T> {BOTH} int times(T, int x) {{ return T::n * x; }}
    class Own {{ static constexpr int n = 7; friend int times<>(Own, int); }};
    #define seven(x) times(Own(), x)""",
    f"""template <int N> class Own;
    template <int N> {BOTH} int operator*(Own<N> own, int x) {{ return own.n * x; }}
    template <int N> class Own {{ enum {{ n = N }}; friend int operator* <>(Own, int); }};
    #define seven(x) Own<7>() * x""",
    "int seven(double) { return 0; } constexpr __device__ int seven(int x) { return 7 * x; }",
    """template <class T> constexpr __device__ bool is_fit() { return true; }
    template <class T, std::enable_if_t<is_fit<T>(), int> = 0>
    constexpr __device__ int times(T x, int) { return 7 * x; }
    template <class T> constexpr int times(T, long) { return 0; }
    constexpr __device__ int seven(int x) { return times(x, 0); }""",
    f"""__device__ int lane() {{ return threadIdx.x; }}
    template <int N> struct Factor {{
      static constexpr __device__ int get(bool is_known) {{ return is_known ? N : lane(); }}
    }};
    template struct Factor<3>;
    {BOTH} int seven(int x) {{ constexpr int n = Factor<7>::get(true); return n * x; }}""",
    f"""struct Factor {{ int n = 7; __device__ Factor() = default; __host__ ~Factor() = default; }};
    {BOTH} int seven(int x) {{ Factor factor; return factor.n * x; }}""",
    f"""template <class T> {BOTH} T seven(T) {{ return 0; }}
    template <> __device__ int seven(int x) {{ return 7 * x; }}""",
]
FOR_THE_DEVICE = [
    "__device__ int seven(int); int seven(int x) { __syncthreads(); return 7 * x; }",
    """template <class T> struct Times { static __device__ T of(T); };
    template <class T> T Times<T>::of(T x) { __syncthreads(); return 7 * x; }
    #define seven Times<int>::of""",
    """template <class T> __device__ T seven(T) { return threadIdx.x; }
    template <> constexpr __device__ int seven(int x) { return 7 * x; }""",
    """template <class T> T seven(T);
    template <> __device__ float seven(float) { __syncthreads(); return 0; }
    template <> __device__ int seven(int x) { __syncthreads(); return 7 * x; }""",
]
NAMED = """#include <cuda_fp16.h>
#include <type_traits>
__device__ short on_the_device(int x) { __syncthreads(); return x; }
double on_the_device(double x) { return x; }
short on_the_host(int x) { return x; }
__device__ double on_the_host(double x) { return x; }
using Chosen = decltype(on_the_device(1));
struct Own {
  __device__ Own(int) {}
  __device__ short operator()(int x) const { return x; }
  __device__ operator float() const { return 1; }
};
template <class T> __host__ __device__ auto result(T* f, int) -> decltype((*f)(1)) { return 0; }
template <class T> __host__ __device__ double result(T*, long) { return 0; }
"""
# Each is 2, on either side.
UNEVALUATED = [
    "sizeof on_the_device(1)",
    "sizeof(decltype(on_the_host(1)))",
    "sizeof(Chosen)",
    "sizeof(std::invoke_result_t<Own, int>)",
    "1 + std::is_invocable_v<Own, int>",
    "1 + std::is_constructible_v<Own, int>",
    "1 + std::is_convertible_v<Own, float>",
    "sizeof result((Own*)nullptr, 0)",
    "sizeof hsqrt(__half())",
]


def load(definitions, on_the_host):
    """NVRTC compiles one of its kernels, and Clang the other."""
    return inline(
        "int f(int);",
        f"""{definitions}
        template <class Any> __global__ void k(Any, int* out) {{ *out = seven(1001); }}
        void launch() {{ k<<<1, 1>>>(0, nullptr); k<<<1, 1>>>([] __device__() {{}}, nullptr); }}
        int f(int x) {{ return {on_the_host}; }}""",
    )


def stores_the_product(module):
    return [" 7007;" in each.ptx for each in cubinet.kernels_of(module).values()]


@pytest.mark.parametrize("definitions", FOR_BOTH_SIDES)
def test_a_function_has_the_marks_of_all_its_declarations(definitions):
    module = load(definitions, "seven(x)")
    assert module.f(3) == 21
    assert stores_the_product(module) == [True, True]


@pytest.mark.parametrize("definitions", FOR_THE_DEVICE)
def test_one_that_is_only_the_devices_may_use_what_the_host_lacks(definitions):
    assert stores_the_product(load(definitions, "x")) == [True, True]


def test_a_templates_other_instances_stay_the_hosts():
    definitions = """template <class T> T seven(T x) { return std::stoi("7") * x; }
    template <> __device__ int seven(int x) { __syncthreads(); return 7 * x; }"""
    module = load("#include <string>\n" + definitions, "seven<long>(x)")
    assert module.f(3) == 21
    assert stores_the_product(module) == [True, True]


def test_host_code_cannot_call_a_specialisation_for_the_device():
    definitions = """template <class T> T seven(T) { return 0; }
    template <> __device__ int seven(int x) { return 7 * x; }"""
    with pytest.raises(cubinet.CompileError, match="seven"):
        load(definitions, "seven(x)")


def test_a_branch_for_clang_may_have_one_function_for_each_side():
    definitions = """#if defined(__clang__) && defined(__CUDA__)
    __host__ int seven(int); __device__ int seven(int);
    __host__ int seven(int x) { return -x; }
    #endif
    __device__ int seven(int x) { return 7 * x; }"""
    assert load(definitions, "seven(x)").f(3) == -3


@pytest.mark.parametrize("order", [1, -1])
def test_so_may_it_have_for_a_constexpr_one(order):
    pair = [
        "#ifdef __clang__\n__host__ int seven(int x) { return -x; }\n#endif\n",
        "constexpr __device__ int seven(int x) { return 7 * x; }\n",
    ]
    assert load("".join(pair[::order]), "seven(x)").f(3) == -3


def test_a_call_that_never_runs_may_be_of_either_sides_function():
    # NVRTC and Clang must agree with the host, and so must a function that is for both.
    checks = "".join(f"static_assert({each} == 2);" for each in UNEVALUATED)
    definitions = f"""{NAMED} {checks}
    {BOTH} int seven(int x) {{ {checks} return 7 * x; }}
    __device__ void check() {{ {checks} }}"""
    module = load(definitions, " + ".join(f"({each})" for each in UNEVALUATED))
    assert module.f(0) == 2 * len(UNEVALUATED)
    assert stores_the_product(module) == [True, True]


def test_to_name_a_device_function_is_no_leave_to_call_it():
    with pytest.raises(cubinet.CompileError, match="seven"):
        load("__device__ int seven(int x) { return 7 * x; }", "sizeof seven(x) + seven(x)")


def test_a_kernel_template_may_be_a_friend_with_no_mark():
    definitions = """template <class Any> __global__ void k(Any, int*);
    class Own { static constexpr int n = 7; friend void k<int>(int, int*); };
    #define seven(x) 7 * x"""
    assert stores_the_product(load(definitions, "x")) == [True, True]
